import datetime as dt

import pytest

from pipeline.types import Claim, Rating, Verdict
from storage.catalogue import WEB, Audience, Catalogue, Query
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
    rule,
)


@pytest.fixture
async def catalogue(court):
    await court.moderation.configure(MOD, pages=True)
    return Catalogue(court.db)


async def public(court, text=SIGNED, asker=ANN, **details):
    return await card(court, text, asker, publishable=True, **details)


async def found(catalogue, audience=WEB, **query):
    return [each.claim.text for each in await catalogue.checks(audience, Query(**query), 10)]


async def counts(court, catalogue, audience=WEB, days=1):
    trends = await catalogue.trending(audience, court.clock() - dt.timedelta(days=days), 10)
    return [(trend.card.claim.text, trend.askers) for trend in trends]


async def test_what_is_not_public_has_no_page_and_is_neither_found_nor_counted(court, catalogue):
    shown = await public(court)
    for text in (SIGNED, BRIDGE):
        hidden = [
            await public(court, text, BEN, private=True),
            await public(court, text, member("cy", None)),
            await public(court, text, OUTSIDER),
            await card(court, text, member("staff"), channel="staff"),
        ]
        assert not any(each.page for each in hidden)
    assert (await catalogue.page(shown.page)).id == shown.id
    assert [each.id for each in await catalogue.checks(WEB, Query(), 10)] == [shown.id]
    assert await counts(court, catalogue) == [(SIGNED, 1)]


async def test_the_switch_hides_pages_and_never_publishes_earlier_checks(court, catalogue):
    during = await public(court)
    await court.moderation.configure(MOD, pages=False)
    await public(court, BRIDGE)
    assert not await catalogue.page(during.page)
    assert not (await court.cards.get(during.id, ANN)).page
    assert await found(catalogue) == await counts(court, catalogue) == []
    await court.moderation.configure(MOD, pages=True)
    assert await found(catalogue) == [SIGNED]


@pytest.mark.parametrize("eraser", [ANN, BEN], ids=["asker", "author"])
async def test_erasure_removes_the_page_even_where_the_card_stands(court, catalogue, eraser):
    made = await public(court, author=BEN.person, post="p1")
    await court.moderation.correct(MOD, made.id, Rating.TRUE, "We saw it signed.")
    await court.privacy.erase(eraser.person)
    assert not (await court.cards.get(made.id, MOD)).page
    assert not await catalogue.page(made.page)
    assert await found(catalogue) == await counts(court, catalogue) == []


async def test_a_member_sees_their_servers_readable_channels_and_in_a_dm_their_own(court):
    catalogue = Catalogue(court.db)
    await card(court, SIGNED, ANN, channel="general")
    await card(court, SIGNED, MOD, channel="staff")
    await card(court, BRIDGE, MOD, channel="staff")
    await card(court, LIBRARY, BEN, channel="general", private=True)
    ben = Audience(BEN, ["general"])
    assert await found(catalogue, ben) == [SIGNED]
    assert await counts(court, catalogue, ben) == [(SIGNED, 1)]
    assert await counts(court, catalogue, Audience(MOD)) == [(SIGNED, 2), (BRIDGE, 1)]
    assert await found(catalogue, Audience(OUTSIDER)) == []
    assert await found(catalogue, Audience(member("ben", None))) == [LIBRARY]


async def test_trending_counts_people_within_its_window(court, catalogue):
    for asker in (ANN, BEN, MOD):
        await public(court, BRIDGE, asker)
    court.clock.advance(days=2)
    for asker in (ANN, ANN, ANN, BEN):
        await public(court, SIGNED, asker)
    assert await counts(court, catalogue) == [(SIGNED, 2)]
    assert await counts(court, catalogue, days=7) == [(BRIDGE, 3), (SIGNED, 2)]


async def test_filters_narrow_checks_and_rulings(court, catalogue):
    ruling = await rule(court, speaker="Jo Vance")
    signed, _ = await public(court), await public(court, BRIDGE)
    today, day = court.clock().date(), dt.timedelta(days=1)
    assert await found(catalogue, words='"BRIDGE" elmtown?') == [BRIDGE]
    assert await found(catalogue, verdict=Verdict.FALSE) == [BRIDGE]
    assert await found(catalogue, verdict=Verdict.UNVERIFIED) == [SIGNED]
    assert await found(catalogue, since=today, until=today) == [BRIDGE, SIGNED]
    assert await found(catalogue, since=today + day) == await found(catalogue, topic="guns") == []
    await court.moderation.correct(MOD, signed.id, Rating.MOSTLY_TRUE, "We saw it signed.")
    assert await found(catalogue, verdict=Verdict.TRUE) == [SIGNED]
    for query in (Query('bridges" elmtown*'), Query(speaker="vance", verdict=Verdict.FALSE)):
        assert await catalogue.rulings(query, 5) == [ruling]
    for query in (Query("elmtown", Verdict.TRUE), Query("elmtown", until=today - day)):
        assert await catalogue.rulings(query, 5) == []


async def test_a_saved_check_is_found_never_expires_and_is_nobody_elses_answer(court, catalogue):
    await rule(court)
    [judgement] = (await court.check(BRIDGE)).judgements
    saved = await court.saved.add(Claim(BRIDGE, "Jo Vance"), judgement)
    assert (saved.judgement.rating, saved.next_look) == (judgement.rating, None)
    asked = await card(court, BRIDGE)
    cards = await catalogue.checks(Audience(ANN), Query(), 5)
    assert [each.id for each in cards] == [asked.id]
    assert cards[0].case != (await catalogue.page(saved.page)).case
    court.clock.advance(days=400)
    await court.privacy.expire()
    assert (
        await found(catalogue, speaker="jo v") == await found(catalogue, words="vance") == [BRIDGE]
    )
