"""Questions under the bot's reply, and an editor's hand on what it sends."""

from dataclasses import replace

from bot.x.drafting import viewer
from pipeline.types import Rating
from tests.bot.x.fakex import BOT
from tests.fakeweb import FakeWeb

RUMOUR = "The city of Marlow closed all twelve of its public libraries in 2025."
EDITOR = replace(viewer("editor"), editor=True)


async def test_follow_ups_get_one_reply_each_within_the_limits(start, x):
    async with start(replies_per_person=3) as bot:
        url = await bot.rule(RUMOUR, Rating.FALSE)
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        x.post("bo", "thanks, good to know", parent=x.replies[0])
        for asked in ("source?", "what about the other side?", "why?"):
            x.post("ana", asked, parent=x.replies[-1])
            await bot.after()
        _, source, other = (reply.text for reply in x.replies)
        assert source.startswith("False · ") and "1 source" in source and url in source
        assert "supports the claim" in other


async def test_an_open_question_gets_a_passage(start, x, monkeypatch):
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    async with FakeWeb() as web:
        said = "Marlow has a population of 14,300 people."
        web.results = [{"url": "https://census.example.org/m", "title": "", "content": said}]
        async with start(sections={"sources": web.settings(search=("searxng",))}) as bot:
            x.post("ana", f"@{BOT} how many people live in Marlow?")
            await bot.after()
    [reply] = x.replies
    assert said in reply.text and "https://census.example.org/m" in reply.text


async def test_an_edit_outlasts_a_later_look_and_approval_counts_for_the_verdict(start, x):
    async with start(mode="review") as bot:
        await bot.rule(RUMOUR, Rating.FALSE)
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        [draft] = await bot.drafts.pending()
        await bot.drafts.edit(draft.id, "No: all twelve are open.", draft.rating)
        await bot.after(hours=2)
        assert not (await bot.court.cards.get(draft.card, EDITOR)).approved
        assert await bot.drafts.approve(draft.id, "me")
        await bot.after()
        assert [reply.text for reply in x.replies] == ["No: all twelve are open."]
        assert (await bot.court.cards.get(draft.card, EDITOR)).approved


async def test_a_correction_replaces_what_is_unsent_even_with_the_same_label(start, x):
    async with start(mode="review") as bot:
        await bot.rule(RUMOUR, Rating.FALSE)
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        [draft] = await bot.drafts.pending()
        await bot.drafts.approve(draft.id, "me")
        await bot.court.moderation.correct(EDITOR, draft.card, Rating.FALSE, "Two closed.")
        await bot.after()
        [new] = (each for each in await bot.drafts.pending() if each.mention)
        assert not x.replies and "PolitiFact" not in new.text
        assert new.text.startswith("False · corrected by an editor") and "Two closed." in new.text
