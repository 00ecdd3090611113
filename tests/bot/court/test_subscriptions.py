import datetime as dt

import pytest

from bot.court.types import Interest, NewRuling, Route, Update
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
    follow,
    later,
    member,
    rule,
)


async def test_following_twice_or_two_cards_of_one_claim_sends_each_update_once(court, inbox):
    court.attach("chat", inbox)
    first, second = await card(court), await card(court, asker=BEN)
    for followed in (first, first, second):
        await follow(court, followed)
    assert [each.label for each in await court.subscriptions.of(BEN)] == [SIGNED, SIGNED]
    await later(court, hours=1)
    assert len(inbox.bodies(Update)) == 1
    assert await court.cards.get(first.id, member("ben", None))


async def test_unsubscribing_also_stops_an_update_that_was_waiting(court, inbox):
    subscription = await follow(court, await card(court))
    await later(court, hours=1)
    with pytest.raises(Refused):
        await court.subscriptions.remove(ANN, subscription.id)
    await court.subscriptions.remove(BEN, subscription.id)
    court.attach("chat", inbox)
    await later(court, days=1)
    assert not inbox.bodies(Update)


async def test_only_moderators_subscribe_channels_and_only_to_public_checks(court, inbox):
    court.attach("chat", inbox)
    public, private = await card(court), await card(court, asker=MOD, private=True)
    for followed, viewer in ((public, ANN), (private, MOD)):
        with pytest.raises(Refused):
            await follow(court, followed, viewer, channel="news")
    with pytest.raises(Refused):
        await follow(court, public, OUTSIDER)
    subscription = await follow(court, public, MOD, channel="news")
    assert await court.subscriptions.of(member("other", moderator=True)) == [subscription]
    await later(court, hours=1)
    [to] = [notice.to for notice in inbox.notices if isinstance(notice.body, Update)]
    assert (to.route, to.id) == (Route.CHANNEL, "news")


async def test_new_rulings_reach_those_who_follow_the_person_or_topic(court, inbox):
    court.attach("chat", inbox)
    await court.subscriptions.add(ANN, Interest.PERSON, "Reyes")
    await court.subscriptions.add(ANN, Interest.TOPIC, "bridges")
    await court.subscriptions.add(BEN, Interest.TOPIC, "transport")
    await rule(court, BRIDGE, speaker="Dana Reyes")
    await rule(court, BRIDGE, speaker="Dana Reyes", title="An edited page")
    await rule(court, SIGNED, speaker="Sam Okoro")
    await rule(court, LIBRARY, speaker="Dana Reyes", published=dt.date(2020, 1, 1))
    assert sorted(notice.to.id for notice in inbox.notices) == ["ann", "ben"]
    assert {ruling.check.statement for ruling in inbox.bodies(NewRuling)} == {BRIDGE}
