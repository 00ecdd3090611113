from bot.x.render import ROOM
from bot.x.text import weight
from pipeline.types import Rating
from storage.catalogue import WEB, Catalogue, Query
from tests.bot.x.fakex import BOT

RUMOUR = "The city of Marlow closed all twelve of its public libraries in 2025."
SITE = "https://checks.example.org"


async def test_a_reply_links_its_page_which_appears_only_once_the_reply_is_approved(start, x):
    async with start(mode="review", sections={"pages": {"public_url": SITE + "/"}}) as bot:
        catalogue, ruling = Catalogue(bot.court.db), await bot.rule(RUMOUR, Rating.FALSE)
        x.post("ana", f"@{BOT} {RUMOUR}")
        await bot.after()
        [draft] = await bot.drafts.pending()
        *_, source, link = draft.text.splitlines()
        page = link.removeprefix(f"{SITE}/checks/")
        assert source == ruling and weight(draft.text) <= ROOM
        assert not await catalogue.page(page) and not await catalogue.checks(WEB, Query(), 5)
        await bot.drafts.approve(draft.id, "ed")
        await bot.after()
        assert x.replies[0].text.endswith(link)
        assert (await catalogue.page(page)).claim.text == RUMOUR
        x.dm("ana", "forget me")
        await bot.after()
        assert not await catalogue.page(page)
