"""What a channel shows once an asker has erased their data."""

import json

from bot.court.types import Person
from pipeline.sources.page import Kind, Page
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


async def test_a_screenshot_whose_own_request_was_refused_is_still_its_sender_s(world, monkeypatch):
    async def read(image):
        return Page(kind=Kind.IMAGE, url=None, text=f"{RATED}\n\nLove you, Zebediah!")

    async def stored():
        return str([tuple(row) for row in await world.court.db.fetch("SELECT * FROM requests")])

    monkeypatch.setattr(world.court.gatherer, "read_image", read)
    await world.court.operator.pause(True)
    his = await world.bob.send(world.general, world.me, attachments=[("shot.png", b"picture")])
    await world.court.operator.pause(False)
    await world.alice.context_menu(world.general, "Check this claim", his)
    bob = Person("discord", str(world.bob.id))
    held = await world.court.privacy.export(bob)
    assert not held["requests"] and "Zebediah" in json.dumps(held["posts_checked"])
    await world.court.privacy.erase(bob)
    left = await stored()
    assert str(world.alice.id) in left
    assert "Zebediah" not in left and bob.id not in left
