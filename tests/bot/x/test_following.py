"""Later steps, and the words that people can say to the bot."""

import pytest

from bot.x.commands import HELP, Command, command_in
from pipeline.types import Account, Rating
from storage.accounts import Accounts
from tests.bot.x.fakex import BOT
from tests.fakeweb import FakeWeb

RUMOUR = "The city of Marlow closed all twelve of its public libraries in 2025."


async def test_a_story_from_mention_to_reply_to_updates_across_restarts(start, x):
    async with start() as bot:
        x.post("ana", f"@{BOT} is this true?", parent=x.post("bo", RUMOUR))
        await bot.after()
        [reply] = x.replies
        assert reply.text.startswith("Unverified")
        x.dm("ana", "Follow please")
        x.post("cy", "follow", parent=reply)
        await bot.after()
    async with start() as bot:
        await bot.after(hours=1)
    async with start() as bot:
        url = await bot.rule(RUMOUR, Rating.FALSE)
        await bot.after(hours=23)
        await bot.after()
    for follower in ("ana", "cy"):
        confirmation, second, third = x.dms_to(follower)
        assert "that check" in confirmation
        assert second.startswith("Looked again") and "Unverified" in second
        assert "PolitiFact rated this False" in third and url in third
    assert (x.replies, x.timeline, x.dms_to("bo")) == ([reply], [], [])


async def test_an_official_account_on_x_is_read_for_a_later_step(start, x, monkeypatch):
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    x.id_of("marlow")
    async with FakeWeb() as web, start(sections={"sources": web.settings()}) as bot:
        await Accounts(bot.court.db).add([Account("Marlow Transit", "x", "marlow")])
        x.dm("ana", "follow")
        x.post("ana", f"@{BOT} Marlow Transit is ending all night bus routes in April.")
        await bot.after()
        denial = x.post("marlow", "Marlow Transit is not ending any night bus routes in April.")
        await bot.after(hours=1)
        assert f"https://x.com/marlow/status/{denial.id}" in x.dms_to("ana")[-1]
        assert "accounts $0.0" in await bot.adapter.status()


async def test_a_flip_is_a_correction_by_message_on_the_timeline_and_when_asked(start, x):
    async with start(timeline="corrections") as bot:
        await bot.rule(RUMOUR, Rating.TRUE)
        post = x.post("bo", RUMOUR)
        x.dm("ana", "follow")
        for asker in ("ana", "cy"):
            x.post(asker, f"@{BOT} true?", parent=post)
        await bot.after()
        await bot.after(hours=1)
        assert x.timeline == []
        await bot.rule(RUMOUR, Rating.FALSE)
        await bot.after(hours=1)
        assert x.dms_to("ana")[-1].startswith("Correction (was True)")
        [correction] = x.timeline
        assert correction.text.startswith("Correction (was True): False")
        x.post("cy", "Any update?", parent=x.replies[0])
        x.post("dee", f"@{BOT} and now?", parent=x.replies[0])
        await bot.after()
        assert [reply.text.split()[0] for reply in x.replies] == ["True", "True", "False", "False"]


async def test_stop_holds_back_even_what_is_already_queued(start, x, clock):
    async with start(mode="review") as bot:
        x.dm("ana", "follow")
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        await bot.after(hours=1)
        reply, update = await bot.drafts.pending()
        assert await bot.drafts.approve(reply.id, "ed") and await bot.drafts.approve(
            update.id, "ed"
        )
        x.dm("ana", "STOP!")
        await bot.after()
        x.post("ana", f"@{BOT} {RUMOUR}")
        x.dm("ana", "hello?")
        await bot.after(hours=23)
        assert (x.replies, await bot.drafts.pending()) == ([], [])
        assert [text.split()[0] for text in x.dms_to("ana")] == ["You", "Stopped:"]
        x.dm("ana", "start")
        await bot.after()
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        assert len(await bot.drafts.pending()) == 1


async def test_forget_me_leaves_no_trace(bot, x):
    x.users["ana"] = "424242424242"
    x.dm("ana", "follow")
    x.dm("ana", "join")
    x.post("ana", f"@{BOT} {RUMOUR}")
    x.post("bo", f"@{BOT}", parent=x.post("ana", "The Tarn bridge cost 90 million dollars."))
    await bot.after()
    traces = ("424242424242", "Marlow", "Tarn")
    assert [await bot.holds(trace) for trace in traces] == [True] * 3
    x.dm("ana", "forget me")
    await bot.after()
    assert "erased" in x.dms_to("ana")[-1]
    assert [await bot.holds(trace) for trace in traces] == [False] * 3


async def test_a_follower_still_hears_after_the_asker_is_forgotten(bot, x):
    x.users["ana"] = "424242424242"
    x.post("ana", f"@{BOT} is this true?", parent=x.post("bo", RUMOUR))
    await bot.after()
    [reply] = x.replies
    x.post("cy", "follow", parent=reply)
    await bot.after()
    x.dm("ana", "forget me")
    await bot.after()
    assert not await bot.holds("424242424242")
    await bot.after(hours=1)
    assert x.dms_to("cy")[-1].startswith("Looked again") and x.replies == [reply]
    await bot.after(days=8)
    assert not await bot.holds("Marlow")


async def test_being_forgotten_does_not_renew_the_day_s_replies(start, x):
    async with start(replies_per_person=1) as bot:
        for hours, replies in ((1, 1), (24, 1), (1, 2)):
            x.post("ana", f"@{BOT} {RUMOUR}")
            await bot.after()
            assert len(x.replies) == replies
            x.dm("ana", "forget me")
            await bot.after(hours=hours)


@pytest.mark.parametrize("at_once", [False, True])
async def test_being_forgotten_does_not_renew_the_day_s_confirmations(start, x, at_once):
    async with start(replies_per_person=3) as bot:
        x.dm("ana", "start")
        await bot.after()
        for _ in range(5):
            x.dm("ana", "forget me")
            if not at_once:
                await bot.after()
        await bot.after()
        assert len(x.dms_to("ana")) == 3
        await bot.after(hours=24)
        x.dm("ana", "forget me")
        await bot.after()
        assert len(x.dms_to("ana")) == 4


async def test_a_history_is_the_authors_and_only_by_consent(bot, x):
    await bot.rule(RUMOUR, Rating.FALSE)
    for person in ("ana", "bo"):
        x.dm(person, "join")
    await bot.after()
    for author in ("bo", "cy"):
        post = x.post(author, RUMOUR)
        x.post("ana", f"@{BOT} is this really true?", parent=post)
        x.post("dee", f"@{BOT}", parent=post)
    await bot.after()
    for person in ("ana", "bo", "cy"):
        x.dm(person, "history")
    x.post("bo", f"@{BOT} history")
    await bot.after()
    assert "50 of 100, from 0 checked posts" in x.dms_to("ana")[-1]
    assert "from 1 checked post." in x.dms_to("bo")[-1]
    assert x.dms_to("cy")[-1].startswith("No history")
    assert not any("legitimacy" in reply.text for reply in x.replies)
    x.dm("bo", "leave")
    x.dm("bo", "history")
    await bot.after()
    assert x.dms_to("bo")[-1].startswith("No history")


async def test_closed_messages_and_chatter_cost_nobody_else_anything(bot, x):
    x.closed_dms.add("ana")
    for person in ("ana", "bo"):
        x.post(person, f"@{BOT} follow")
    for _ in range(7):
        x.dm("auto", "I am out of the office.")
    await bot.after()
    assert (x.dms_to("ana"), len(x.dms_to("bo")), x.dms_to("auto")) == ([], 1, [HELP])
    assert x.calls.count("dm") == 3


@pytest.mark.parametrize(
    ("text", "command"),
    [
        (f"@{BOT} please stop.", Command.STOP),
        ("Stop messaging me", Command.STOP),
        ("opt-out", Command.STOP),
        ("“Forget me”", Command.FORGET),
        ("follow https://x.com/bo/status/1", Command.FOLLOW),
        ("Stop the Steal was funded by Russia", None),
        ("Follow the money: the mayor took bribes", None),
    ],
)
def test_a_command_is_the_whole_message(text, command):
    assert command_in(text) is command


async def test_a_question_to_the_bot_is_not_held_against_its_asker_when_others_point_at_it(bot, x):
    await bot.rule(RUMOUR, Rating.FALSE)
    x.dm("ana", "join")
    await bot.after()
    x.post("bo", f"@{BOT} true?", parent=x.post("ana", f"@{BOT} {RUMOUR}"))
    await bot.after()
    assert len(x.replies) == 2
    x.dm("ana", "history")
    await bot.after()
    assert "from 0 checked posts" in x.dms_to("ana")[-1]
