from simcord import ChannelHandle

from tests.bot.discord.scenes import RATED, text

LINK = "https://checks.example.org/checks/"


async def test_a_card_links_a_page_only_once_allowed_and_only_from_an_open_channel(world):
    await world.restart(pages={"public_url": "https://checks.example.org"})
    assert "Web pages: off" in text(await world.use(world.admin, "settings"))
    assert LINK not in text(await world.ask(RATED))
    assert "anyone on the web" in text(await world.use(world.admin, "settings", pages=True))
    assert LINK in text(await world.ask(RATED))
    assert LINK in text((await world.bob.slash(world.general, "check", claim=RATED)).response)
    hidden = [
        await world.ask(RATED, world.mod, world.staff),
        (await world.mod.slash(world.staff, "check", claim=RATED)).response,
        await world.use(world.bob, "check", claim=RATED, private=True),
    ]
    assert all("Pants on Fire" in text(card) and LINK not in text(card) for card in hidden)
    for parent, linked in ((world.general, True), (world.staff, False)):
        thread = world.env.backend.create_thread(parent.id, "talk", world.mod.id)
        card = await world.ask(RATED, world.mod, ChannelHandle(world.env, world.guild, thread))
        assert (LINK in text(card)) is linked
