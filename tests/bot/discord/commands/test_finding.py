"""`/search`, `/trending` and the pages of `/history`."""

import re

from bot.court.types import Person, Request, Viewer
from tests.bot.discord.scenes import NEW, RATED, text


async def test_search_and_trending_show_only_what_the_member_may_see(world):
    for who in (world.alice, world.bob):
        await world.ask(RATED, who)
    await world.ask(NEW)
    await world.use(world.alice, "check", claim="Harwick sold its town hall.", private=True)
    await world.ask("Harwick sacked its town clerk.", world.mod, world.staff)
    abroad = Viewer(Person("discord", str(world.alice.id)), "7")
    await world.court.submit(Request("1", abroad, "Harwick banned bicycles.", '{"channel": 1}'))
    await world.later()

    searched = text(await world.use(world.alice, "search", words="harwick"))
    trending = text(await world.use(world.alice, "trending"))
    for shown in (searched, trending):
        assert NEW in shown and not re.search("sold|sacked|banned", shown)
    assert re.findall(r"Asked by (\d)", trending) == ["2", "1"]
    assert "sacked" in text(await world.use(world.mod, "search", words="harwick"))
    rulings = text(await world.use(world.bob, "search", words="turbines", verdict="false"))
    assert "Published rulings" in rulings and "politifact.com" in rulings
    assert "No ruling" in text(await world.use(world.bob, "search", words='"zebra* OR ('))


async def test_history_pages_past_ten_rows(world, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    await world.restart()
    for number in range(1, 13):
        await world.ask(f"Harwick closed {number + 1} schools.")

    def listed(message):
        return [int(id) for id in re.findall(r"\*\*(\d+)\*\*", text(message))]

    first = await world.use(world.bob, "history")
    assert listed(first) == [*range(12, 2, -1)]
    await world.bob.click(first, label="Next")
    assert listed(first) == [2, 1]
    assert listed(await world.use(world.bob, "history", page=2)) == [2, 1]
