import asyncio
import datetime as dt
import time
from functools import partial

import pytest
from aiohttp.web import Response

from bot.evidence.dossier import abridged, updated
from pipeline.limits import PAGE_BYTES, REPORT_CHARS
from pipeline.types import Claim, Report
from tests.fakeweb import article

CLAIM = Claim("Bus fares doubled in March.")
ANSWER = "Bus fares did not double in March; they rose by five cents."
STORY = article("Transit news", ANSWER)
REGION = "Sorry, this content is not available in your region."


@pytest.fixture
def make_reader(make_gatherer):
    return partial(make_gatherer, pages=6, search=("searxng",))


@pytest.fixture
def reader(make_reader):
    return make_reader()


def dated(day):
    head = f'<meta property="article:published_time" content="{day}">'
    return article("Transit news", ANSWER, head=head)


def filler(count):
    return [f"Item {n} on the agenda was put off until the next meeting." for n in range(count)]


def fetched(web):
    return sorted(r.path for r in web.requests if r.path not in ("/search", "/w/api.php"))


async def texts(gatherer, claim=CLAIM):
    return [report.text for report in (await gatherer.reports(claim)).reports]


async def test_a_result_becomes_its_page_under_its_own_date_or_the_searchs(reader, web):
    own = web.result("/a", dated("2026-02-01"), date="2026-03-01")
    borrowed = web.result("/b", STORY, date="2026-03-01")
    assert (await reader.reports(CLAIM)).reports == (
        Report(f"Transit news\n{ANSWER}", own, "Transit news", dt.date(2026, 2, 1)),
        Report(f"Transit news\n{ANSWER}", borrowed, "Transit news", dt.date(2026, 3, 1)),
    )


async def test_with_no_pages_nothing_is_fetched(make_reader, web):
    web.result("/a", STORY)
    assert await texts(make_reader(pages=0)) == ["Read more."]
    assert not fetched(web)


async def test_pages_are_chosen_by_rank_and_spread_over_sites(make_reader, web):
    web.result("/report.zip", "PK")
    for n in range(4):
        web.result(f"/{n}", STORY)
    web.result("/other", STORY, site="localhost")
    assert len(await texts(make_reader(pages=2))) == 6
    assert fetched(web) == ["/0", "/other"]


async def test_a_preferred_site_is_fetched_first(make_reader, web):
    web.result("/first", STORY)
    web.result("/preferred", STORY, site="localhost")
    await texts(make_reader(pages=1, prefer_sites=["localhost"]))
    assert fetched(web) == ["/preferred"]


async def test_a_blocked_site_is_neither_fetched_nor_returned(make_reader, web):
    blocked = web.result("/blocked", STORY, site="localhost")
    web.result("/short", "", status=302, Location=blocked)
    assert await texts(make_reader(block_sites=["http://localhost/"])) == []
    assert fetched(web) == ["/short"]


async def test_the_claims_own_page_is_left_out_after_a_redirect(reader, web):
    source = web.serve("/source", STORY)
    web.result("/short", "", status=301, Location=source)
    assert await texts(reader, Claim(CLAIM.text, source_url=source)) == []


async def test_two_links_to_one_page_give_one_report(reader, web):
    url = web.result("/a", STORY)
    web.result("/short", "", status=301, Location=url)
    assert [report.url for report in (await reader.reports(CLAIM)).reports] == [url]


async def test_as_of_is_applied_to_the_pages_own_date(reader, web):
    earlier = web.result("/earlier", dated("2026-01-05"))
    web.result("/later", dated("2026-02-20"), date="2026-01-05")
    web.result("/undated", STORY)
    found = await reader.reports(CLAIM, dt.date(2026, 1, 31))
    assert [report.url for report in found.reports] == [earlier]


@pytest.mark.parametrize(
    ("page", "reply"),
    [
        (STORY, {"status": 451}),
        (STORY, {"content_type": "application/pdf"}),
        (STORY, {"content_type": "image/png"}),
        (article("Daily News", REGION), {}),
        ("", {"status": 302, "Location": "/"}),
    ],
)
async def test_a_page_that_cannot_be_read_keeps_its_snippet(reader, web, page, reply):
    web.serve("/", article("Daily News", "Here are the main stories of the day."))
    web.result("/a", page, snippet="Fares rose.", **reply)
    found = await reader.reports(CLAIM)
    assert ([report.text for report in found.reports], found.failed) == (["Fares rose."], ())


async def test_a_result_on_a_private_address_is_not_fetched(make_reader, web):
    web.result("/a", STORY)
    web.result("/wiki/../b", STORY)
    assert await texts(make_reader(allow_hosts=())) == ["Read more."] * 2
    assert not fetched(web)


async def test_a_snippet_that_is_a_notice_is_dropped_but_its_page_is_tried(reader, web):
    web.result("/walled", "", status=403, snippet=REGION)
    web.result("/open", STORY, snippet=REGION)
    assert await texts(reader) == [f"Transit news\n{ANSWER}"]


async def test_slow_pages_keep_their_snippets_and_hold_up_nothing(make_reader, web):
    for n in range(5):
        web.result(f"/{n}", STORY)
        web.hang(f"/{n}")
    web.result("/quick", STORY)
    reader, start = make_reader(timeout="4s"), time.monotonic()
    gathering = asyncio.create_task(texts(reader))
    assert ANSWER in (await reader.read_link(web.serve("/link", STORY))).text
    assert not gathering.done()
    assert await gathering == [f"Transit news\n{ANSWER}", *["Read more."] * 5]
    assert time.monotonic() - start < 4


async def test_claims_share_a_fetch_and_survive_each_others_cancelling(reader, web):
    asked, release = asyncio.Event(), asyncio.Event()

    async def slow(request):
        asked.set()
        await release.wait()
        return Response(text=STORY, content_type="text/html")

    web.result("/a", "")
    web.handlers["/a"] = slow
    first, second = (asyncio.create_task(texts(reader)) for _ in range(2))
    await asked.wait()
    first.cancel()
    release.set()
    assert ANSWER in (await second)[0]
    assert fetched(web) == ["/a"]


async def test_a_failure_is_remembered_briefly_and_a_page_for_under_an_hour(reader, web, clock):
    web.result("/a", STORY)
    web.result("/b", "", status=500)
    seen = []
    for minutes in (0, 0.5, 2, 57):
        clock.advance(minutes=minutes)
        await texts(reader)
        seen.append((len(web.asked("/a")), len(web.asked("/b"))))
    assert seen == [(1, 1), (1, 1), (1, 2), (2, 3)]


async def test_a_very_long_page_is_cut_around_the_claim(make_reader, web):
    page = article("Minutes", *filler(5_000), ANSWER, *filler(100))
    web.result("/a", page.replace("</body>", f"<!-- {'é' * (PAGE_BYTES // 2)} -->"))
    [text] = await texts(make_reader(timeout="60s"))
    assert ANSWER in text and 90_000 < len(text) <= 100_000


async def test_wikipedia_gives_its_article_undated(make_reader, web):
    web.articles = {"Bus fare": ("a fare is", "A fee is paid.")}
    url = web.serve("/wiki/Bus_fare", dated("2004-05-06"))
    found = await make_reader(search=("wikipedia",), allow_hosts=()).reports(CLAIM)
    assert found.reports == (Report(f"Transit news\n{ANSWER}", url, "Transit news"),)


async def test_wikipedias_articles_leave_turns_for_its_searches(make_reader, web):
    reader = make_reader(search=("wikipedia",), contact="")
    for claim in range(4):
        web.articles = {f"A{claim}{n}": ("a fare is", "A fee is paid.") for n in range(4)}
        found = await reader.reports(CLAIM)
        assert (len(found.reports), found.failed) == (4, ())
    assert len(web.asked("/w/api.php")) == 4
    assert 4 < len(web.requests) <= 10


def test_a_page_is_stored_short_and_its_ticker_is_no_news():
    def page(ticker):
        lines = [*filler(300), ANSWER, *filler(300), ticker, "All our stories are satire."]
        return [Report("\n".join(lines), "https://news.example/a")]

    [stored] = abridged(page("Rain is due at noon, forecasters say, in the north."), CLAIM.text)
    assert len(stored.text) <= 4_000 and ANSWER in stored.text and stored.text.endswith("satire.")
    assert abridged(page("Snow is due at dusk, forecasters say, in the south."), CLAIM.text) == (
        stored,
    )
    assert abridged([stored], CLAIM.text) == (stored,)


def test_a_reread_page_replaces_its_old_text_but_a_snippet_does_not():
    old, new, snippet = (Report(t, "https://news.example/a") for t in ("A\nB", "A\nC", "A"))
    assert updated([new], [old, snippet]) == (new,)
    assert updated([snippet], [old, snippet]) == (snippet, old)
    assert updated([], [old]) == (old,)


def test_reports_old_and_new_stay_within_the_limit():
    big = [Report(str(n) * (REPORT_CHARS // 2)) for n in range(3)]
    assert updated(big[:1], big[1:]) == tuple(big[:2])
