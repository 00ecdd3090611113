import datetime as dt
import logging
import threading

import ddgs
import pytest
from ddgs.exceptions import DDGSException
from pydantic import ValidationError

from bot.evidence.probes import probe
from bot.settings.sources import SourceSettings
from pipeline.sources.service import SourceError
from pipeline.sources.wikidata import official_accounts
from pipeline.types import Account, Claim, Evidence, Rating, Report
from storage.cursors import Cursors
from tests.fakeweb import article, claim_review, rss

CLAIM = Claim("Bus fares doubled in March.")
RESULT = {"url": "https://news.example/a", "title": "Fares", "content": "Fares <b>rose</b>."}
GOOGLE = "/v1alpha1/claims:search"


class Scraper:
    """Stands in for ddgs's client, which can only talk to the real search engines."""

    def __init__(self, timeout):
        pass

    def text(self, query, **options):
        return [
            {"title": "Fares", "href": "https://news.example/a", "body": "Fares doubled."},
            {"title": "Forged", "href": "javascript:alert(1)", "body": "Not a link."},
        ]

    def news(self, query, **options):
        row = {"title": "Fares", "url": "https://news.example/b", "body": "Fares rose."}
        return [row | {"date": "2026-03-01T09:00:00+00:00"}]


async def test_all_searches_are_asked_and_their_results_cleaned(make_gatherer, web, monkeypatch):
    monkeypatch.setattr(ddgs, "DDGS", Scraper)
    web.results = [RESULT | {"url": "https://news.example/c", "publishedDate": None}]
    web.articles = {"Bus fare": ('a <span class="searchmatch">fare</span> is', "A fee is paid.")}
    found = await make_gatherer(search=("ddgs", "wikipedia", "searxng")).reports(CLAIM)
    assert set(found.reports) == {
        Report("Fares doubled.", "https://news.example/a", "Fares"),
        Report("Fares rose.", "https://news.example/b", "Fares", dt.date(2026, 3, 1)),
        Report("A fee is paid. … a fare is …", f"{web.url}/wiki/Bus_fare", "Bus fare"),
        Report("Fares rose.", "https://news.example/c", "Fares"),
    }
    assert not found.failed


async def test_a_blocked_scraper_is_named_as_failed(make_gatherer, monkeypatch):
    class Blocked(Scraper):
        def text(self, query, **options):
            raise DDGSException("No results found.")

        news = text

    monkeypatch.setattr(ddgs, "DDGS", Blocked)
    assert (await make_gatherer(search=("ddgs",)).reports(CLAIM)).failed == ("web search",)


async def test_a_hung_news_search_does_not_cost_the_web_results(make_gatherer, monkeypatch):
    release = threading.Event()

    class Hung(Scraper):
        def news(self, query, **options):
            release.wait(30)
            return []

    monkeypatch.setattr(ddgs, "DDGS", Hung)
    found = await make_gatherer(search=("ddgs",), timeout="2s").reports(CLAIM)
    release.set()
    assert (len(found.reports), found.failed) == (1, ())


@pytest.mark.parametrize("fault", ["hang", "error", "html", "wrong shape"])
async def test_a_failing_search_is_named_and_stops_no_other(make_gatherer, web, db, clock, fault):
    web.results = [RESULT]
    if fault == "hang":
        web.hang("/w/api.php")
    else:
        body = '{"error": {}}' if fault == "wrong shape" else "<h1>Sorry</h1>"
        web.serve("/w/api.php", body, status=500 if fault == "error" else 200)
    found = await make_gatherer(timeout="1s").reports(CLAIM)
    assert (len(found.reports), found.failed) == (1, ("Wikipedia",))
    good, bad = await Cursors(db).freshness()
    assert (good.source, good.succeeded, good.error) == ("SearXNG", clock(), None)
    assert (bad.source, bad.succeeded, bad.failures) == ("Wikipedia", None, 1)


async def test_searxng_with_no_working_engine_has_failed_rather_than_found_nothing(gatherer, web):
    assert (await gatherer.reports(CLAIM)).failed == ()
    web.serve("/search", '{"results": [], "unresponsive_engines": [["a", "timeout"]]}')
    assert (await gatherer.reports(CLAIM)).failed == ("SearXNG",)


async def test_a_claim_cannot_steer_a_search(gatherer, web):
    await gatherer.reports(Claim('!!g site:evil.example -fares "rose 3.5%" OR x&format=csv'))
    queries = [searxng.query["q"] for searxng in web.asked("/search")]
    assert "g site evil example fares rose 3.5 or x format csv" in queries
    assert not set("".join(queries)) & set(':!"-&')
    assert all(searxng.query.getall("format") == ["json"] for searxng in web.asked("/search"))
    assert all(":" not in wikipedia.query["srsearch"] for wikipedia in web.asked("/w/api.php"))
    assert "(tests)" in web.asked("/w/api.php")[0].headers["User-Agent"]


async def test_the_claims_own_page_is_not_evidence(gatherer, web):
    web.results = [RESULT]
    claim = Claim(CLAIM.text, source_url="http://www.news.example/a/?utm_source=chat")
    assert not (await gatherer.reports(claim)).reports


async def test_as_of_hides_what_is_later_or_undated(gatherer, web, clock):
    days = ["2026-01-31T23:00:00", "2026-02-01T01:00:00", None]
    web.results = [RESULT | {"url": f"{web.url}/{day}", "publishedDate": day} for day in days]
    [report] = (await gatherer.reports(CLAIM, dt.date(2026, 1, 31))).reports
    assert report.date == dt.date(2026, 1, 31)
    assert len((await gatherer.reports(CLAIM, clock().date())).reports) == 3


async def test_googles_real_replies_give_only_trusted_english_rulings(make_gatherer, web, shared):
    trusted = SourceSettings().trusted_publishers
    gatherer, checks = make_gatherer(google_key="k", trusted_publishers=trusted), []
    for sample in (shared / "data/samples/google_factcheck").glob("claims_search_*.json"):
        web.serve(GOOGLE, sample.read_bytes(), "application/json")
        checks += (await gatherer.checks(CLAIM)).checks
    assert {"PolitiFact", "USA Today"} <= {check.publisher for check in checks}
    assert {check.rating for check in checks} == {Rating.FALSE, Rating.PANTS_FIRE, None}
    assert all(check.published for check in checks if check.publisher == "PolitiFact")


async def test_a_lookalike_publisher_is_ignored(make_gatherer, web):
    hosts = ["politifact.com.evil.example", "notpolitifact.com", "politifact.com@evil.example"]
    reviews = [
        {"url": f"https://{h}/a", "textualRating": "True"} for h in [*hosts, "politifact.com"]
    ]
    web.claims = [{"text": CLAIM.text, "claimReview": reviews}]
    [check] = (await make_gatherer(google_key="k").checks(CLAIM)).checks
    assert check.url == "https://politifact.com/a"


async def test_googles_key_reaches_google_and_nothing_else(make_gatherer, web, db, caplog):
    caplog.set_level(logging.DEBUG)
    assert await make_gatherer().checks(CLAIM) == Evidence()
    web.serve(GOOGLE, "The key hush-hush is not valid", status=400)
    found = await make_gatherer(google_key="hush-hush").checks(CLAIM)
    assert found.failed == ("Google Fact Check",)
    assert [request.headers["X-Goog-Api-Key"] for request in web.requests] == ["hush-hush"]
    assert "hush-hush" not in caplog.text + str(await Cursors(db).freshness())


async def test_no_web_turns_every_source_off(make_gatherer, web, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    claim = Claim("Dana Reyes doubled bus fares.")
    assert await make_gatherer(google_key="k").gather(claim) == Evidence()
    assert (await probe(web.settings(), "k"))[0].ok is None
    assert not web.requests


async def test_doctor_hears_from_each_source_and_learns_the_remedy(web):
    web.rule("The mayor closed every library.", "False")
    web.serve("/search", status=403)
    feed = web.serve("/feed", rss([("https://blog.example/a", "A", "", None)]))
    probes = {found.source: found for found in await probe(web.settings(feeds=(feed,)), "k")}
    working = {"PolitiFact", "Wikipedia", "Wikidata", "Bluesky", "Google Fact Check"}
    assert {name for name, found in probes.items() if found.ok} - {"screenshots"} == working
    assert "search.formats" in probes["SearXNG"].detail
    assert "trusted_publishers" in probes["127.0.0.1"].detail


@pytest.mark.parametrize(
    ("page", "status", "ok"),
    [
        (claim_review(CLAIM.text, "False"), 200, True),
        (article("An essay", CLAIM.text), 200, None),
        ("Robots are not welcome.", 403, False),
    ],
    ids=["markup", "no markup", "blocked"],
)
async def test_doctor_reads_the_pages_behind_a_feed(web, page, status, ok):
    links = [web.serve(f"/{n}", page, status=status) for n in range(5)]
    if ok:
        web.serve("/0", article("An essay", CLAIM.text))
    feed = web.serve("/feed", rss([(link, "A", "", None) for link in links]))
    probes = {found.source: found.ok for found in await probe(web.settings(feeds=(feed,)))}
    assert probes["127.0.0.1"] is ok and not web.asked("/3")


async def test_doctor_tries_oembed_and_press_feeds(web, clock):
    feeds = {
        "Town": web.serve("/town", rss([(web.url, "Fares stay", "", clock())])),
        "Undated": web.serve("/undated", rss([(web.url, "Fares stay", "", None)])),
        "Gone": f"{web.url}/gone",
        "Blocked": f"http://localhost:{web.port}/blocked",
    }
    accounts = [Account(name, "rss", feed) for name, feed in feeds.items()]
    settings = web.settings(block_sites=("localhost",))
    probes = await probe(settings, accounts=accounts)
    press = {p.detail.partition("'s press feed")[0]: p.ok for p in probes if "press" in p.detail}
    assert press == {"Town": True, "Undated": False, "Gone": False}
    assert [p.ok for p in probes if p.source == "X oEmbed"] == [False]
    web.tweets["20"] = ("jack", "Hello.")
    assert [p.ok for p in await probe(settings) if p.source == "X oEmbed"] == [True]


async def test_wikipedia_and_wikidata_share_one_rate_limit(make_gatherer, web):
    outside = make_gatherer(search=("wikipedia",), contact="", timeout="2s").outside
    for _ in range(5):
        await outside.searches[0].search(CLAIM.text)
        await official_accounts(outside.wikidata, "Eastbrook")
    with pytest.raises(SourceError, match="rate limit"):
        await official_accounts(outside.wikidata, "Eastbrook")
    assert len(web.requests) == 10


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"search": ["searxng"]}, "searxng_url must be set"),
        ({"feeds": ["snopes.com/feed"]}, "must be a web address"),
        ({"allow_hosts": ["http://intranet"]}, "must be a host's name"),
        ({"block_sites": ["example.org/opinion"]}, "must be a whole site"),
        ({"prefer_sites": ["a.org, b.org"]}, "must be a whole site"),
        ({"prefer_sites": ["www.a.org"], "block_sites": ["a.org"]}, "both name"),
        ({"pages": -1}, "pages"),
        ({"contact": "a\r\nCookie: b"}, "contact"),
        ({"contact": "josé@example.org"}, "no accents"),
    ],
)
def test_a_bad_setting_is_named(values, named):
    with pytest.raises(ValidationError, match=named):
        SourceSettings(**values)


def test_sites_may_be_typed_as_they_are_copied():
    typed = ["https://www.Fibs.example/", " *.gov.example", "bücher.example"]
    settings = SourceSettings(block_sites=typed)
    assert settings.block_sites[:2] == ("fibs.example", "gov.example")
    hosts = ["fibs.example", "a.fibs.example.", "bücher.example", "google.com/amp/s/fibs.example"]
    assert all(settings.blocks(f"https://{host}/a") for host in hosts)
    assert not any(settings.blocks(f"https://{h}/") for h in ["nofibs.example", "fibs.example.org"])
