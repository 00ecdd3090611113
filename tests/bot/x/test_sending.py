"""Review, dry runs, crashes and outages, with the whole bot running."""

import asyncio
import logging

import pytest

from bot.court.types import Alert, Answer, Person, Request, Viewer
from pipeline.types import Rating
from storage.database import Database
from storage.xdrafts import Draft, Kind, State, XDrafts
from tests.bot.x.fakex import BOT, html_page, problem, usage_cap

RUMOUR = "The city of Marlow closed all twelve of its public libraries in 2025."


async def test_a_draft_waits_for_a_person_who_may_be_in_another_process(start, x):
    shown = []

    async def show(draft):
        shown.append(draft.id)
        if len(shown) == 1:
            raise ConnectionError("Discord is down.")

    async with start(mode="review", on_draft=show) as bot:
        posts = [x.post(asker, f"@{BOT} {RUMOUR}") for asker in ("ana", "bo", "cy")]
        await bot.after()
        await bot.after()
        first, second, third = sorted(await bot.drafts.pending(), key=lambda d: d.mention)
        assert (x.replies, len(shown), first.claim) == ([], 4, RUMOUR)
        other = await Database.open(bot.court.db.path)
        assert await XDrafts(other).approve(first.id, "ed")
        assert await XDrafts(other).reject(second.id, "ed")
        await other.close()
        assert not await bot.drafts.approve(second.id, "flo")
        await bot.after()
        assert [(reply.parent, reply.text) for reply in x.replies] == [(posts[0], first.text)]
        await bot.after(days=2)
        assert not await bot.drafts.approve(third.id, "ed")


async def test_a_draft_whose_verdict_has_changed_cannot_be_sent(start, x):
    async with start(mode="review") as bot:
        for asker in ("ana", "bo"):
            x.dm(asker, "follow")
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        x.dm("bo", f"follow https://x.com/ana/status/{next(iter(x.tweets))}")
        await bot.after()
        [old] = await bot.drafts.pending()
        await bot.rule(RUMOUR, Rating.FALSE)
        await bot.after()
        assert not await bot.drafts.approve(old.id, "ed")
        drafts = await bot.drafts.pending()
        assert sorted(draft.kind for draft in drafts) == ["dm", "reply"]
        for draft in drafts:
            await bot.drafts.approve(draft.id, "ed")
        await bot.after()
        assert [reply.text.split()[0] for reply in x.replies] == ["False"]
        assert all("rated this False" in x.dms_to(asker)[-1] for asker in ("ana", "bo"))


async def test_a_dry_run_logs_and_never_sends_even_later(start, x, caplog):
    caplog.set_level(logging.INFO, "bot.x")
    async with start(mode="dry-run") as bot:
        x.dm("ana", "follow")
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
    async with start() as bot:
        await bot.after()
    assert "Unverified" in caplog.text
    assert not {"create", "dm"} & set(x.calls)


@pytest.mark.parametrize("arrived", [True, False])
@pytest.mark.parametrize("endpoint", ["create", "dm"])
async def test_a_crash_while_sending_neither_doubles_nor_loses(start, x, clock, endpoint, arrived):
    async def crash(request):
        running.cancel()
        return html_page(500)

    async with start() as bot:
        x.post("ana", f"@{BOT} {RUMOUR}")
        clock.advance(seconds=90)
        await bot.adapter.tick()
        await bot.court.drain()
        x.dm("ana", "follow")
        x.fail(endpoint, crash, done=arrived)
        clock.advance(seconds=90)
        running = asyncio.create_task(bot.adapter.run())
        with pytest.raises(asyncio.CancelledError):
            await running
    async with start() as bot:
        await bot.after()
    assert (len(x.replies), len(x.dms_to("ana"))) == (1, 1)
    assert x.calls.count(endpoint) == (1 if arrived else 2)


async def test_a_reply_that_arrived_but_does_not_show_yet_is_not_doubled(bot, x):
    x.post("ana", f"@{BOT} {RUMOUR}")
    x.fail("create", problem(503, "Service Unavailable"), done=True)
    x.lagging = True
    await bot.after()
    await bot.after()
    await bot.after(minutes=5)
    assert (len(x.replies), x.calls.count("create")) == (1, 2)
    x.lagging = False
    await bot.after(minutes=15)
    assert (len(x.replies), await bot.drafts.sendable(Kind.REPLY)) == (1, [])
    assert await bot.drafts.card_posted_as(x.replies[0].id)


@pytest.mark.parametrize(
    ("endpoint", "passes", "done"),
    [("create", 0, False), ("timeline", 0, False), ("create", 1, False), ("create", 1, True)],
    ids=["its first attempt", "the search for it", "its numbered text", "which arrived"],
)
async def test_a_reply_with_anothers_words_survives_a_503(bot, x, endpoint, passes, done):
    first = x.post("ana", f"@{BOT} {RUMOUR}")
    await bot.after()
    second = x.post("bo", f"@{BOT} {RUMOUR}")
    for _ in range(passes):
        x.fail(endpoint, None, done=True)
    x.fail(endpoint, problem(503, "Service Unavailable"), done=done)
    await bot.after()
    await bot.after()
    await bot.after(minutes=15)
    assert not x.faults[endpoint]
    assert [reply.parent for reply in x.replies] == [first, second]
    assert x.replies[1].text == f"{x.replies[0].text} (2)"


async def test_a_repeat_that_x_let_through_but_is_slow_to_show_is_not_doubled(bot, x):
    first = x.post("ana", f"@{BOT} {RUMOUR}")
    await bot.after()
    x.replies[0].text += " "  # X no longer holds it against a repeat
    second = x.post("bo", f"@{BOT} {RUMOUR}")
    x.fail("create", problem(503, "Service Unavailable"), done=True)
    x.lagging = True
    await bot.after()
    await bot.after()
    x.lagging = False
    await bot.after(minutes=15)
    assert [reply.parent for reply in x.replies] == [first, second]
    assert await bot.drafts.card_posted_as(x.replies[1].id)


@pytest.mark.parametrize("kind", [Kind.POST, Kind.DM])
async def test_a_repeat_that_never_arrived_is_not_marked_as_sent(bot, x, clock, kind):
    person, endpoint = (x.id_of("ana"), "dm") if kind is Kind.DM else (None, "create")
    await bot.drafts.add(Draft("one", kind, "The same.", State.APPROVED, clock(), person=person))
    await bot.after()
    await bot.drafts.add(Draft("two", kind, "The same.", State.APPROVED, clock(), person=person))
    x.fail(endpoint, problem(503, "Service Unavailable"))
    for _ in range(2):
        x.fail(
            endpoint, problem(403, "You are not allowed to create a Tweet with duplicate content.")
        )
    await bot.after()
    await bot.after()
    await bot.after(minutes=15)
    assert [(await bot.drafts.get(id)).state for id in (1, 2)] == [State.SENT, State.DROPPED]


async def test_a_reply_with_the_words_of_a_forgotten_one_arrives_later(bot, x):
    first = x.post("ana", f"@{BOT} {RUMOUR}")
    await bot.after()
    await bot.drafts.delete(1)
    second = x.post("bo", f"@{BOT} {RUMOUR}")
    x.fail("create", problem(503, "Service Unavailable"))
    await bot.after()
    await bot.after()
    assert len(x.replies) == 1
    await bot.after(minutes=15)
    assert [reply.parent for reply in x.replies] == [first, second]


async def test_a_message_is_not_taken_for_an_earlier_one_with_its_words(bot, x):
    for _ in range(2):
        x.dm("ana", "follow")
    x.fail("dm", None, done=True)
    x.fail("dm", problem(503, "Service Unavailable"))
    await bot.after()
    first, second = x.dms_to("ana")
    assert first == second


async def test_a_clock_set_back_stops_neither_reading_nor_sending(bot, x, clock):
    first = x.post("ana", f"@{BOT} {RUMOUR}")
    x.fail("create", problem(503, "Service Unavailable"))
    await bot.after()
    assert x.replies == []
    clock.advance(hours=-3)
    second = x.post("bo", f"@{BOT} {RUMOUR}")
    x.dm("cy", "start")
    await bot.after()
    await bot.after(minutes=15)
    assert sorted(reply.parent.id for reply in x.replies) == [first.id, second.id]
    assert x.dms_to("cy")


async def test_a_rate_limit_only_delays_a_reply_and_a_deleted_mention_drops_one(bot, x):
    gone, kept = (x.post(asker, f"@{BOT} {RUMOUR}") for asker in ("ana", "bo"))
    x.fail("create", problem(429, "Too Many Requests"))
    await bot.after()
    assert x.replies == []
    gone.deleted = True
    await bot.after()
    assert [reply.parent for reply in x.replies] == [kept]
    assert x.calls.count("create") == 3


async def test_the_usage_cap_pauses_x_and_tells_the_operator_while_discord_goes_on(bot, x, inbox):
    bot.court.attach("discord", inbox)
    x.post("ana", f"@{BOT} {RUMOUR}")
    x.fail("mentions", usage_cap())
    await bot.after()
    calls = len(x.calls)
    await bot.court.submit(Request("1", Viewer(Person("discord", "7"), "guild"), RUMOUR))
    await bot.after(minutes=30)
    assert len(x.calls) == calls
    [alert], [answer] = inbox.bodies(Alert), inbox.bodies(Answer)
    assert "usage cap" in alert.text and answer.cards
    assert "usage cap" in (await bot.court.operator.status()).notes[0]
    await bot.after(minutes=30)
    assert len(x.replies) == 1


async def test_the_daily_cap_holds_and_work_resumes_the_next_day(start, x, clock):
    async with start(daily_cap=0.15, replies_per_post=50) as bot:
        for n in range(5):
            x.post(f"fan{n}", f"@{BOT} {RUMOUR}")
        await bot.after()
        for n in range(5, 15):
            x.post(f"fan{n}", f"@{BOT} {RUMOUR}")
            await bot.after()
        assert len(x.replies) < 15 and x.bill[clock().date()] <= 0.15
    async with start(daily_cap=1) as bot:
        await bot.after(hours=23)
    assert len(x.replies) == 15
