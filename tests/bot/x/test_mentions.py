"""From a mention to its reply, through real tweepy, the real court and real models."""

import pytest

from bot.x.drafting import viewer
from pipeline.types import Rating
from tests.bot.x.fakex import BOT, problem
from tests.fakeweb import FakeWeb, article

RUMOUR = "The city of Marlow closed all twelve of its public libraries in 2025."
OTHER = "The Tarn bridge cost 90 million dollars to build."


async def test_the_claim_is_found_wherever_it_is(bot, x):
    url = await bot.rule(RUMOUR, Rating.FALSE)

    def rumour():
        return x.post("bo", RUMOUR)

    long = x.post("bo", "Good morning, everyone! " + "😀 " * 100 + "\n" + RUMOUR)
    asked = [
        x.post("a", f"@{BOT} {RUMOUR}"),
        x.post("b", f"@{BOT}", parent=rumour()),
        x.post("c", f"Hey @{BOT.lower()}, is this really true?", parent=rumour()),
        x.post("d", f"@{BOT} can you fact check this please", quoted=rumour()),
        x.post("e", f"@{BOT} https://twitter.com/bo/status/{rumour().id}?s=20"),
        x.post("f", f"@{BOT} check", parent=x.post("cy", "Wow, just wow.", quoted=rumour())),
        x.post("g", f"@{BOT} true?", parent=long),
        x.post("h", f"@{BOT} {RUMOUR}", parent=x.post("cy", OTHER)),
        x.post("i", f"@{BOT} Are these numbers correct?", parent=rumour()),
        x.post("j", f"No way this is real lol @{BOT}", parent=rumour()),
    ]
    await bot.after()
    assert sorted(reply.parent.id for reply in x.replies) == [post.id for post in asked]
    for reply in x.replies:
        assert reply.text.startswith("False · "), reply.parent.text
        assert all(part in reply.text for part in ("What's true", "What's false", url))
        assert reply.handles == [reply.parent.author]


async def test_a_link_and_a_picture_are_read(start, x, monkeypatch):
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    async with FakeWeb() as web, start(sections={"sources": web.settings()}) as bot:
        await bot.rule(RUMOUR, Rating.FALSE)
        page = web.serve("/story", article("Libraries", RUMOUR, "What a sad day that was for us."))
        x.post("ana", f"@{BOT} is this true? {page}")
        x.post("cy", f"@{BOT}", parent=x.post("bo", "", image=web.serve("/a.png", "no picture")))
        await bot.after()
        replies = {reply.parent.author: reply.text for reply in x.replies}
        assert replies["ana"].startswith("False · ")
        assert web.asked("/a.png") and "image" in replies["cy"]


async def test_a_mention_with_nothing_to_check_is_told_so(bot, x):
    x.post("ana", f"@{BOT} good morning, lovely bot!")
    x.post("bo", f"@{BOT}")
    x.post("cy", f"@{BOT} true?", parent=x.post("dee", RUMOUR, deleted=True))
    await bot.after()
    replies = {reply.parent.author: reply.text for reply in x.replies}
    assert "no claim" in replies["ana"]
    assert "no text" in replies["bo"]
    assert "cannot see that post" in replies["cy"]


async def test_a_mention_that_keeps_failing_holds_nobody_up(bot, x):
    x.post("ana", f"@{BOT} true?", parent=x.post("bo", RUMOUR))
    x.post("cy", f"@{BOT} {RUMOUR}")
    for _ in range(2):
        x.fail("lookup", problem(404, "No such route."))
    await bot.after()
    await bot.after()
    assert [reply.parent.author for reply in x.replies] == ["cy"]


async def test_fields_that_x_leaves_out_hold_nobody_up(start, x):
    async with start(sections={"legitimacy": {"members": "everyone"}}) as bot:
        nameless, above = x.post("ana", f"@{BOT} {RUMOUR}"), x.post("bo", RUMOUR)
        asked = x.post("cy", f"@{BOT} true?", parent=above)
        x.dm("dee", "start")
        x.dm("ed", "start")
        x.omitted = {
            nameless.id: ["author_id"],
            above.id: ["author_id", "created_at"],
            x.dms[0].id: ["sender_id"],
            x.dms[1].id: ["created_at", "dm_conversation_id"],
        }
        await bot.after()
        assert [reply.parent for reply in x.replies] == [asked]
        assert [dm.to for dm in x.dms if dm.sender == BOT] == ["ed"]
        assert (await bot.court.histories.member(viewer(""))).overall.count == 0


async def test_the_first_start_answers_no_backlog_and_a_restart_misses_nothing(start, x):
    for n in range(200):
        x.post(f"old{n}", f"@{BOT} {RUMOUR}")
    x.dm("ana", "follow")
    async with start() as bot:
        await bot.after()
    assert (x.replies, x.dms_to("ana")) == ([], [])
    meanwhile = [x.post(f"new{n}", f"@{BOT} {RUMOUR}").id for n in range(7)]
    for _ in range(2):
        async with start() as bot:
            await bot.after()
    assert sorted(reply.parent.id for reply in x.replies) == meanwhile


async def test_only_a_summons_is_answered(bot, x, clock):
    x.post("late", f"@{BOT} {RUMOUR}")
    clock.advance(hours=25)
    asked = x.post("ana", f"@{BOT} {RUMOUR}")
    await bot.after()
    x.post(BOT, f"Ask @{BOT} whether {OTHER}")
    x.post("ana", f"@{BOT} {RUMOUR} Really.", original=asked.id)
    x.post("bo", f"RT @ana: @{BOT} {RUMOUR}", quoted=asked, repost=True)
    x.post("bo", OTHER, parent=asked)
    x.post("ana", "Thanks, good to know!", parent=x.replies[0])
    await bot.after()
    assert [reply.parent for reply in x.replies] == [asked]


async def test_fifty_mentions_under_one_post_give_one_check_and_three_replies(bot, x):
    post = x.post("bo", RUMOUR)
    for n in range(50):
        x.post(f"fan{n}", f"@{BOT} is this true?", parent=post)
    await bot.after()
    assert len(x.replies) == 3
    assert (await bot.court.operator.status()).open_claims == 1
    x.dm("fan49", "follow")
    await bot.after()
    await bot.after(hours=1)
    assert RUMOUR in x.dms_to("fan49")[-1]


async def test_one_person_gets_only_so_many_replies_a_day(start, x):
    async with start(replies_per_person=2) as bot:
        for _ in range(4):
            x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        assert len(x.replies) == 2
        await bot.after(hours=24)
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        assert len(x.replies) == 3


async def test_mentions_wait_out_a_pause_but_a_stop_does_not(bot, x):
    await bot.court.operator.pause(True)
    x.post("ana", f"@{BOT} {RUMOUR}")
    x.post("bo", f"@{BOT} {RUMOUR}")
    x.post("bo", f"@{BOT} stop")
    await bot.after()
    assert x.replies == []
    await bot.court.operator.pause(False)
    await bot.after()
    assert [reply.parent.author for reply in x.replies] == ["ana"]


@pytest.mark.parametrize("deleted", [True, False])
async def test_a_post_is_erased_once_deleted_on_x_or_old(start, x, deleted):
    async with start(mode="review", keep="3d") as bot:
        post = x.post("bo", RUMOUR)
        x.post("ana", f"@{BOT} true?", parent=post)
        await bot.after()
        await bot.after(hours=24)
        await bot.after(hours=1)
        assert await bot.holds("Marlow")
        assert (await bot.adapter.status()).count("purging $0.01") == 1
        post.deleted = deleted
        await bot.after(hours=23 if deleted else 48)
        assert not await bot.holds("Marlow")
