from bot.court.protection import PROTECTED
from bot.discord.delivery import NOT_HERE
from tests.bot.discord.scenes import text


async def test_the_channel_hears_nothing_of_an_accusation_and_the_asker_hears_why(world):
    accusation = f"<@{world.bob.id}> was arrested for shoplifting"
    assert text(await world.ask(accusation)) == NOT_HERE
    [why] = world.dms(world.alice)
    assert PROTECTED in text(why)
    assert "accusation" in text(await world.use(world.mod, "check", claim=accusation, private=True))
    assert not world.web.requests


async def test_a_whole_text_is_checked_without_searching_for_its_accusation(world):
    speech = "Good evening. Corwin Haskett was arrested in 2024 for stealing $9,000 from a shop."
    assert "with no search: 1" in text(await world.use(world.alice, "checkall", text=speech))
    assert not world.web.requests
