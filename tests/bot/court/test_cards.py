import pytest

from bot.court.archive import export
from pipeline.limits import Refused
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    LIBRARY,
    MOD,
    OUTSIDER,
    SIGNED,
    card,
    member,
    reports_that_it_was_signed,
)


async def test_private_checks_and_other_servers_are_hidden(court):
    in_dm = member("ann", None)
    public = await card(court, SIGNED)
    private = await card(court, BRIDGE, private=True)
    direct = await card(court, LIBRARY, in_dm)
    elsewhere = await card(court, LIBRARY, OUTSIDER)

    async def found(viewer, query="elmtown", **options):
        return [each.id for each in await court.cards.search(viewer, query, **options)]

    assert await found(MOD) == await found(ANN, mine=True) == await found(BEN, "BILL mayor?")
    assert await found(MOD) == [public.id]
    assert await found(in_dm) == [direct.id, private.id, public.id]
    assert await found(member("ben", None)) == await found(MOD, "%' OR 1 --") == []
    for id in (private.id, direct.id, elsewhere.id, 10**30):
        with pytest.raises(Refused, match="no such check"):
            await court.cards.get(id, MOD)
    assert [each.id async for each in export(court.db)] == [public.id, elsewhere.id]
    town = export(court.db, server="town", private=True)
    assert [each.id async for each in town] == [public.id, private.id]


async def test_decisive_words_are_found_on_demand_and_once(online, web):
    web.results = reports_that_it_was_signed()
    id = (await card(online)).id
    grounds = await online.cards.grounds(id, BEN)
    marked = [e.line.text[start:end] for e in grounds.exhibits for start, end in e.decisive]
    assert {exhibit.line.url for exhibit in grounds.exhibits} <= {r["url"] for r in web.results}
    assert {"signed", "12", "Elmtown", "mayor"} & {*marked}
    await online.workers.close()
    assert await online.cards.grounds(id, BEN) == grounds
