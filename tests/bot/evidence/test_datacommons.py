"""The index, filled from the feed by the bot's own job."""

import asyncio
import datetime as dt
from contextlib import asynccontextmanager

import pytest
from aiohttp import web as server

from bot.court.subscriptions import RULINGS_AN_HOUR
from bot.court.types import Interest, NewRuling
from bot.evidence import bulk
from bot.evidence.probes import probe
from bot.jobs import schedule
from pipeline.exfake.shipped import shipped_rulings
from pipeline.types import FactCheck, Rating, Verdict
from storage.cases import Cases
from storage.cursors import Cursors
from tests.bot.court.scene import BEN, BRIDGE, LIBRARY, card, later, request
from tests.fakefeed import data_feed, entry

AFP, MALDITA = "https://factcheck.afp.com/a", "https://maldita.es/b/"
SHIPPED = len(shipped_rulings())


def routes(count):
    day = dt.date(2020, 1, 1)
    return [
        entry(f"{AFP}{n}", f"Bus route {n} closed.", day=day + dt.timedelta(n))
        for n in range(count)
    ]


@pytest.fixture
def start(make_court, web):
    """Each call is a restart. `court.fill()` is the scheduled job."""

    @asynccontextmanager
    async def started(trusted=("afp.com", "maldita.es"), **more):
        sources = web.settings(datacommons_url=f"{web.url}/dc", trusted_publishers=trusted, **more)
        async with make_court(sources=sources) as court:
            [job] = [job for job in schedule(court).get_jobs() if job.name == "fill"]
            court.fill = job.args[0]
            yield court

    return started


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(bulk, "_SORTED", 4)
    monkeypatch.setattr(bulk, "_EMBEDDED", 2)


async def fault(court):
    return next(f.error for f in await Cursors(court.db).freshness() if f.source == "Data Commons")


async def test_only_a_trusted_host_counts_whatever_name_it_gives(start, web, caplog):
    caplog.set_level("INFO")
    fakes = ("https://afp.com.example/x", "https://notafp.com/x", "https://afp.com@a.example/")
    others = [entry(url, LIBRARY, "True") for url in (*fakes, "https://blog.afp.com/x")]
    spanish = entry(MALDITA, "El puente costó 400 millones.", "Engañoso")
    web.serve("/dc", data_feed(entry(AFP, BRIDGE), spanish, *others))
    async with start(block_sites=("blog.afp.com",)) as court:
        await court.fill()
        assert await court.known.count() == SHIPPED + 2
        assert (await court.known.by_url(MALDITA)).ruling == "Engañoso"
        [judgement] = (await court.check(BRIDGE)).judgements
        assert (judgement.verdict, judgement.ruling.check.publisher) == (Verdict.FALSE, "AFP")
        assert "CC BY" in (await court.operator.status()).notes[0]
    assert "0 of 2 articles" in caplog.text and "CC BY" in caplog.text


async def test_each_day_brings_only_what_changed(start, web, clock):
    web.serve("/dc", data_feed(*routes(3)))
    async with start() as court:
        await court.fill()
        revision = await court.known.revision()
    async with start() as court:
        await court.fill()
        clock.advance(days=1)
        await court.fill()
        assert ["If-None-Match" in asked.headers for asked in web.asked("/dc")] == [False, True]
        corrected = entry(f"{AFP}0", "Bus route 0 closed.", "True")
        web.serve("/dc", data_feed(corrected, *routes(4)))
        clock.advance(days=1)
        await court.fill()
        changed = {c.url: c.rating for _, c, _ in await court.known.since(revision, 9)}
    assert changed == {f"{AFP}0": Rating.TRUE, f"{AFP}3": Rating.FALSE}


async def test_the_newest_come_first_and_the_rest_after_a_restart(start, web, small_batches):
    web.serve("/dc", data_feed(*routes(12)))
    async with start() as court:
        add = court.known.add

        async def add_four(checks):
            if await court.known.count() == SHIPPED + 4:
                raise asyncio.CancelledError
            return await add(checks)

        court.known.add = add_four
        with pytest.raises(asyncio.CancelledError):
            await court.fill()
        assert [n for n in range(12) if await court.known.has(f"{AFP}{n}")] == [8, 9, 10, 11]
        assert "newest first: 8" in (await court.operator.status()).notes[0]
    async with start() as court:
        await court.fill()
        assert (await court.known.count(), len(web.asked("/dc"))) == (SHIPPED + 12, 1)


@pytest.mark.parametrize("share", [0.5, 1])
async def test_a_broken_download_carries_on_from_its_last_byte(start, web, tmp_path, share):
    body = data_feed(*routes(3))
    (tmp_path / "feed.json").write_bytes(body)
    stat, sent = (tmp_path / "feed.json").stat(), int(share * len(body))

    async def breaking(request):
        if "Range" in request.headers:
            return server.FileResponse(tmp_path / "feed.json")
        reply = server.StreamResponse(headers={"ETag": f'"{stat.st_mtime_ns:x}-{len(body):x}"'})
        reply.last_modified = stat.st_mtime
        await reply.prepare(request)
        await reply.write(body[:sent])
        await asyncio.sleep(0.5)
        request.transport.close()
        return reply

    web.handlers["/dc"] = breaking
    async with start() as court:
        await court.fill()
        assert await fault(court) and await court.known.count() == SHIPPED
    async with start() as court:
        await court.fill()
        assert (await fault(court), await court.known.count()) == (None, SHIPPED + 3)
        assert not list(court.db.path.parent.glob("feed.*"))
    assert web.asked("/dc")[1].headers["Range"] == f"bytes={sent}-"


@pytest.mark.parametrize("body", [data_feed(*routes(2))[:-40], b'{"error": "moved"}', b""])
async def test_a_bad_feed_is_named_and_tried_again_later(start, web, clock, body):
    web.serve("/dc", body)
    async with start() as court:
        await court.fill()
        await court.fill()
        assert await fault(court) and len(web.asked("/dc")) == 1
        web.serve("/dc", data_feed(*routes(2)))
        clock.advance(hours=3)
        await court.fill()
        assert (await fault(court), await court.known.count()) == (None, SHIPPED + 2)


async def test_the_index_follows_the_list_of_publishers(start, web):
    web.serve("/dc", data_feed(entry(AFP, BRIDGE), entry(AFP, LIBRARY), entry(MALDITA, "Llueve.")))
    for site, count in (("afp.com", 2), ("maldita.es", 1), ("afp.com", 2)):
        async with start((site,)) as court:
            await court.fill()
            assert await court.known.count() == SHIPPED + count


async def test_a_claim_that_leaves_an_article_takes_its_details_along(start, web, clock):
    both = data_feed(entry(AFP, BRIDGE, why="It cost half that."), entry(AFP, LIBRARY, "True"))
    async with start() as court:
        for body, count in ((both, 2), (data_feed(entry(AFP, LIBRARY, "True")), 1)):
            web.serve("/dc", body)
            clock.advance(days=1)
            await court.fill()
            assert await court.known.count() == SHIPPED + count
        left = await court.known.by_url(AFP)
    assert (left.statement, left.rating, left.text) == (LIBRARY, Rating.TRUE, None)


async def test_a_ruling_read_from_its_page_outranks_the_feeds_copy(start, web):
    web.serve("/dc", data_feed(entry(AFP, BRIDGE)))
    read = FactCheck(AFP, BRIDGE, Rating.HALF_TRUE, "half-true", text="The whole article.")
    async with start() as court:
        await court.known.add([read])
        await court.fill()
        assert await court.known.by_url(AFP) == read


async def test_old_rulings_reopen_a_claim_once_and_are_no_news(
    start, web, inbox, clock, small_batches, monkeypatch
):
    old = [entry(f"{AFP}/{n}", f"Elmtown's old bridge has {n} lanes.") for n in range(7)]
    news = entry(MALDITA, "Owls run the zoo's gift shop.", day=clock().date())
    web.serve("/dc", data_feed(*old, entry(AFP, BRIDGE), news))
    reopened, reopen = [], Cases.reopen
    monkeypatch.setattr(Cases, "reopen", lambda at, ids: reopened.extend(ids) or reopen(at, ids))
    async with start() as court:
        court.attach("chat", inbox)
        await later(court)
        asked = await card(court, BRIDGE)
        for topic in ("bridge", "owls"):
            await court.subscriptions.add(BEN, Interest.TOPIC, topic)
        add = court.known.add

        async def add_and_sweep(checks):
            added = await add(checks)
            await later(court)
            return added

        court.known.add = add_and_sweep
        await court.fill()
        assert not reopened
        assert [each.check.url for each in inbox.bodies(NewRuling)] == [MALDITA]
        await later(court)
        assert len(reopened) == 1
        assert (await court.cards.search(BEN))[0].id == asked.id
        assert (await court.cards.search(BEN))[0].judgement.verdict is Verdict.FALSE


async def test_a_week_of_rulings_floods_no_subscriber(start, web, inbox, clock):
    async with start() as court:
        court.attach("chat", inbox)
        await court.subscriptions.add(BEN, Interest.TOPIC, "bus")
        days = [clock().date() + dt.timedelta(n // 2) for n in range(14)]
        week = [entry(f"{AFP}{n}", f"Bus {n} is free.", day=day) for n, day in enumerate(days)]
        web.serve("/dc", data_feed(*week))
        clock.advance(days=6)
        await court.fill()
        await later(court)
        told = sorted(each.check.published for each in inbox.bodies(NewRuling))
    assert told == days[-RULINGS_AN_HOUR:]


async def test_a_waiting_request_is_answered_before_the_fill_goes_on(start, web, monkeypatch):
    monkeypatch.setattr(bulk, "_GIVE_WAY", 600)
    web.serve("/dc", data_feed(*routes(2)))
    async with start(timeout="1s") as court:
        web.hang("/search")
        await court.submit(request(BRIDGE))
        await court.fill()
        assert await court.cards.search(BEN) and await court.known.count() == SHIPPED + 2


async def test_a_check_downloads_nothing_and_nor_does_a_bot_with_no_web(start, web, monkeypatch):
    async with start() as court:
        await court.check(shipped_rulings()[0].statement)
        monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
        await court.fill()
    assert not web.asked("/dc")


@pytest.mark.parametrize(
    ("reply", "ok"),
    [
        ({"body": data_feed(*routes(2000))}, True),
        ({"body": "<html>"}, False),
        ({"status": 403}, False),
    ],
    ids=["feed", "page", "refusal"],
)
async def test_doctor_reads_the_feeds_opening(web, reply, ok):
    probes = await probe(web.settings(datacommons_url=web.serve("/dc", **reply)))
    assert [each.ok for each in probes if each.source == "Data Commons"] == [ok]
