import asyncio
import time

import pytest

from bot.evidence.known import KnownClaims
from bot.evidence.polls import Polls
from pipeline.sources import politifact
from pipeline.types import FactCheck, Rating
from storage.cursors import Cursors
from tests.fakeweb import article, claim_review, rss, statement_block

FEED = "/rss/factchecks/"
LIBRARIES = "The mayor closed every library."
FARES = "The council doubled bus fares."


class Heard:
    def __init__(self):
        self.rulings, self.alerts = [], []

    async def on_rulings(self, checks):
        self.rulings += [check.statement for check in checks]

    async def on_alert(self, key, text):
        self.alerts.append(text)


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
def known(db, models):
    async def embed(texts):
        return models.embed(texts)

    return KnownClaims(db, embed)


@pytest.fixture
def start(make_gatherer, known, heard):
    """Each call is a restart."""
    return lambda **settings: Polls(
        make_gatherer(**settings), known, on_rulings=heard.on_rulings, on_alert=heard.on_alert
    )


def path_of(url, web):
    return url.removeprefix(web.url)


async def test_a_ruling_is_indexed_and_announced_once_across_restarts(start, web, known, heard):
    url = web.rule(LIBRARIES, "Pants on Fire!")
    await start().politifact()
    await start().politifact()
    assert (await known.by_url(url)).rating is Rating.PANTS_FIRE
    assert "If-None-Match" in web.asked(FEED)[1].headers
    web.rule(FARES, "True")
    await start().politifact()
    assert heard.rulings == [LIBRARIES, FARES]
    assert len(web.asked(path_of(url, web))) == 1


async def test_flips_duplicates_and_imported_rulings_are_not_news(start, web, known, heard):
    flip = web.rule("On bus fares.", "Half Flip")
    spanish = web.rule("El alcalde cerro las bibliotecas.", "False", language="es")
    imported = web.rule(FARES, "True")
    await known.add([FactCheck(imported, FARES, Rating.TRUE)])
    await start().politifact()
    assert (await known.by_url(flip)).rating is None
    assert not await known.has(spanish)
    assert not web.asked(path_of(imported, web))
    assert heard.rulings == heard.alerts == []


async def test_an_unreadable_page_alerts_and_is_tried_again(start, web, db, heard, clock):
    url = web.rule(LIBRARIES, "False")
    web.rule(FARES, "True")
    sound = web.handlers[path_of(url, web)]
    web.serve(path_of(url, web), article("Redesigned", "Nothing is where it was."))
    await start().politifact()
    await start().politifact()
    [alert] = heard.alerts
    assert url in alert
    assert heard.rulings == [FARES]
    assert "waiting for another try: 1" in (await Cursors(db).freshness())[0].error

    web.handlers[path_of(url, web)] = sound
    clock.advance(hours=1)
    await start().politifact()
    assert heard.rulings == [FARES, LIBRARIES]
    assert (await Cursors(db).freshness())[0].error is None


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 500},
        {"body": "<html>Maintenance</html>"},
        {"body": rss([("https://www.politifact.com/new-scheme/1", "A", "", None)])},
    ],
    ids=["down", "no feed", "new links"],
)
async def test_a_feed_that_keeps_failing_alerts_once(start, web, heard, fault):
    web.serve(FEED, **fault)
    counts = []
    for _ in range(5):
        await start().politifact()
        counts.append(len(heard.alerts))
    assert counts == [0, 0, 1, 1, 1]


async def test_a_poll_cut_short_loses_no_announcement(start, web, heard):
    async def killed(checks):
        raise asyncio.CancelledError

    web.rule(LIBRARIES, "False")
    heard.on_rulings = killed
    with pytest.raises(asyncio.CancelledError):
        await start().politifact()
    del heard.on_rulings
    await start().politifact()
    assert heard.rulings == [LIBRARIES]


async def test_the_feed_and_the_backfill_share_one_crawl_delay(start, web):
    web.rule(LIBRARIES, "False", language="es")
    polls, began = start(crawl_delay="0.1s"), time.monotonic()
    await asyncio.gather(polls.politifact(), polls.backfill())
    assert time.monotonic() - began >= 0.1 * (len(web.requests) - 1) >= 0.3


async def test_the_backfill_resumes_newest_first_and_is_silent(start, web, known, heard):
    urls = [web.rule(f"Route {n} was cut.", "False", feed=False) for n in range(30)]
    await start().backfill()
    assert await known.has(urls[-1])
    assert not await known.has(urls[0])
    await start().backfill()
    assert await known.count() == 30
    assert len(web.requests) == 32
    assert heard.rulings == heard.alerts == []


async def test_the_backfill_fills_a_gap_in_the_feed_the_next_day(start, web, known, clock):
    web.rule(FARES, "True", feed=False)
    await start().backfill()
    missed = web.rule(LIBRARIES, "False", feed=False)
    clock.advance(days=1)
    await start().backfill()
    assert await known.has(missed)


async def test_news_that_the_backfill_met_first_is_still_announced(start, web, heard):
    web.rule(LIBRARIES, "False")
    await start().backfill()
    await start().politifact()
    assert heard.rulings == [LIBRARIES]


async def test_without_a_sitemap_the_backfill_walks_the_list(start, web, known):
    url = web.rule(LIBRARIES, "False", feed=False)
    web.serve("/wp-sitemap.xml", status=404)
    web.serve("/factchecks/list/", statement_block(LIBRARIES, "False", link=path_of(url, web)))
    await start().backfill()
    assert await known.has(url)


async def test_a_page_that_is_always_refused_alerts_and_blocks_no_other(start, web, heard, clock):
    web.rule(FARES, "True")
    url = web.rule(LIBRARIES, "False")
    web.serve(path_of(url, web), status=403)
    for hours in (0, 1, 0, 1, 0):
        clock.advance(hours=hours)
        await start().politifact()
    assert heard.rulings == [FARES]
    assert [url in alert for alert in heard.alerts] == [True]


async def test_a_removed_page_is_given_up(start, web, clock):
    path = path_of(web.rule(LIBRARIES, "False"), web)
    web.serve(path, status=404)
    for _ in range(5):
        await start().politifact()
        clock.advance(days=1)
    assert len(web.asked(path)) == 3


async def test_a_claim_review_feed_is_read_beside_one_that_is_down(start, web, known, heard):
    pages = [
        web.serve("/rated", claim_review(LIBRARIES, "False")),
        web.serve("/odd", claim_review(FARES, "Mostly harmless")),
        web.serve("/essay", article("On rumours", "Rumours travel faster than corrections.")),
    ]
    feed = web.serve("/feed", rss([(page, "Title", "", None) for page in pages]))
    for _ in range(2):
        await start(feeds=(web.serve("/down", status=500), feed)).feeds()
    assert heard.rulings == [LIBRARIES]
    assert (await known.by_url(pages[1])).rating is None
    assert await known.count() == 2


async def test_an_untrusted_publishers_feed_adds_nothing(start, web, db, known):
    page = web.serve("/rated", claim_review(LIBRARIES, "True"))
    feed = web.serve("/feed", rss([(page, "Title", "", None)]))
    await start(feeds=(feed,), trusted_publishers=("snopes.com",)).feeds()
    assert await known.count() == 0
    assert "trusted_publishers" in (await Cursors(db).freshness())[0].error


async def test_every_job_runs_and_none_is_scheduled_with_no_web(start, web, heard, monkeypatch):
    web.rule(LIBRARIES, "False")
    for job, _ in start().jobs():
        await job()
    assert (heard.rulings, heard.alerts) == ([LIBRARIES], [])
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    assert start().jobs() == []


async def test_a_fact_checker_on_a_blocked_site_is_not_polled(start, web):
    polls = start(feeds=(web.serve("/feed", rss([])),), block_sites=("127.0.0.1",))
    for job in (polls.politifact, polls.backfill, polls.feeds):
        await job()
    assert not web.requests


async def test_a_page_that_meets_a_bug_holds_up_no_other(start, web, known, monkeypatch, caplog):
    first, second = web.rule(LIBRARIES, "False"), web.rule(FARES, "True")
    read = politifact.read_ruling
    monkeypatch.setattr(politifact, "read_ruling", lambda p, u: {first: read}[u](p, u))
    polls = start()
    for _ in range(2):
        await polls.politifact()
    assert await known.by_url(first) and not await known.by_url(second)
    assert "unexpected KeyError" in caplog.text and "Traceback" not in caplog.text
