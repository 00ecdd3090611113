"""What a channel shows once an asker has erased their data."""

from storage.unowned import ERASED
from tests.bot.discord.scenes import NEW, RATED


async def test_a_followed_card_lives_on_and_another_says_that_it_is_gone(world):
    followed = await world.ask(NEW)
    await world.ask(RATED)
    await world.bob.click(followed, label="Follow")
    warning = await world.use(world.alice, "mydata", action="erase")
    await world.alice.click(warning, label="Erase everything")
    await world.later(hours=1)
    kept, gone = world.said(world.general)
    assert (gone.content, gone.embeds, gone.components) == (ERASED, [], [])
    assert [update.content[:16] for update in world.dms(world.bob)] == ["**Looked again:*"]
    assert (await world.bob.click(kept, label="Evidence")).response.embeds
