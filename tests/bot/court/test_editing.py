"""What moderators do after a verdict: approve it, strike evidence, close disputes, overrule."""

import pytest

from bot.court.types import Dispute, Route, Update
from pipeline.limits import Refused
from pipeline.types import Basis, Rating, Verdict
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    MOD,
    OUTSIDER,
    SIGNED,
    card,
    follow,
    later,
    member,
    reports_that_it_was_signed,
    rule,
)

REWORDED = "Elmtown's mayor has signed Bill 12."


async def now(court, old, viewer=ANN):
    return await court.cards.get(old.id, viewer)


async def test_a_struck_source_stays_out_in_one_server_until_it_is_put_back(online, web, inbox):
    web.results = reports_that_it_was_signed()
    here, there = await card(online), await card(online, asker=OUTSIDER)
    await follow(online, here, changes_only=True)
    assert here.judgement.verdict is Verdict.TRUE
    with pytest.raises(Refused, match="Only a moderator"):
        await online.striking.lines(ANN, here.id)

    first = (await online.striking.lines(MOD, here.id))[0]
    struck = await online.striking.strike(MOD, here.id, first, "That site copies the other.")
    assert first.url not in {each.line.url for each in struck.judgement.passages}
    assert "struck 1 source" in struck.judgement.note
    with pytest.raises(Refused, match="no longer cited"):
        await online.striking.strike(MOD, here.id, first, "Twice.")
    for line in await online.striking.lines(MOD, here.id):
        await online.striking.strike(MOD, here.id, line, "Made up.")
    await later(online, hours=2)
    assert (await now(online, here)).judgement.verdict is Verdict.UNVERIFIED
    assert [update.correction for update in inbox.bodies(Update)] == [True]
    assert (await card(online, asker=BEN)).judgement.verdict is Verdict.UNVERIFIED
    old = await card(online, date=online.clock().date().replace(day=1, year=2020))
    assert not old.judgement.passages
    assert (await now(online, there, OUTSIDER)).judgement == there.judgement

    web.results = []
    back = await online.striking.reinstate(MOD, here.id, "My mistake.")
    assert back.judgement.verdict is Verdict.TRUE and "struck" not in (back.judgement.note or "")


async def test_a_wrongly_matched_ruling_can_be_struck(court):
    ruling = await rule(court)
    ruled = await card(court, BRIDGE)
    await court.moderation.approve(MOD, ruled.id)
    line = (await court.striking.lines(MOD, ruled.id))[0]
    assert line.url == ruling.url
    struck = await court.striking.strike(MOD, ruled.id, line, "That was another bridge.")
    assert struck.judgement.basis is Basis.NONE and not struck.approved


async def test_an_approval_is_one_server_s_and_lapses_with_the_rating(court):
    unverified = await card(court, BRIDGE)
    with pytest.raises(Refused, match="Unverified"):
        await court.moderation.approve(MOD, unverified.id)
    await rule(court)
    there = await card(court, BRIDGE, OUTSIDER)
    await court.moderation.approve(MOD, unverified.id)
    assert (await now(court, unverified)).approved
    assert not (await now(court, there, OUTSIDER)).approved
    await rule(court, rating=Rating.HALF_TRUE)
    assert not (await now(court, unverified)).approved


async def test_an_override_covers_rewordings_but_no_denial_or_near_miss(court):
    ruled, earlier = await card(court), await card(court, REWORDED)
    await court.moderation.correct(MOD, ruled.id, Rating.FALSE, "She vetoed it.")
    afterwards = await card(court, "Bill 12 was signed by the mayor of Elmtown.")
    for covered in (await now(court, earlier), afterwards):
        assert covered.judgement.rating is Rating.FALSE
        assert covered.override.origin and not covered.approved
    for other in (
        "The mayor of Elmtown did not sign Bill 12.",
        "The mayor of Elmtown vetoed Bill 12.",
        "The mayor of Elmtown signed Bill 21.",
        "The mayor of Elmtown signed Bill 12 in return for a bribe.",
        "The mayor of Oakville signed Bill 12.",
    ):
        assert (await card(court, other)).override is None, other
    assert (await card(court, REWORDED, OUTSIDER)).override is None

    await court.moderation.restore(MOD, earlier.id, "That one is about another year.")
    assert (await card(court, REWORDED, BEN)).override is None
    assert (await card(court, SIGNED, BEN)).override
    await court.moderation.restore(MOD, ruled.id, "She did sign it.")
    assert (await now(court, afterwards)).override is None


async def test_each_dispute_is_closed_once_on_its_message_and_by_direct_message(court, inbox):
    court.attach("chat", inbox)
    await court.moderation.configure(MOD, review_channel="review")
    disputed = await card(court)
    for who in (ANN, BEN):
        await court.moderation.dispute(who, disputed.id, f"{who.person.id} objects.")
    await court.drain()
    first, _ = inbox.bodies(Dispute)
    review = f"message-{[notice.body for notice in inbox.notices].index(first) + 1}"
    for stranger in (ANN, member("zoe", "elsewhere", moderator=True)):
        with pytest.raises(Refused):
            await court.moderation.dismiss_one(stranger, first.id, "No.")

    await court.moderation.dismiss_one(MOD, first.id, "No source.")
    await court.moderation.withdraw(MOD, disputed.id, "Unsafe.")
    await court.drain()
    closed = [n for n in inbox.notices if isinstance(n.body, Dispute) and n.body.decision]
    told = {n.to.id: n.body.decision.action for n in closed if n.to.route is Route.DM}
    assert told == {"ann": "dismiss", "ben": "withdraw"}
    edits = [notice.body.replaces for notice in closed if notice.to.id == "review"]
    assert edits[0] == review and len(set(edits)) == 2
    with pytest.raises(Refused, match="No dispute"):
        await court.moderation.dismiss(MOD, disputed.id, "Again.")


async def test_an_open_dispute_is_exported_and_erased(court):
    await court.moderation.configure(MOD, review_channel="review")
    disputed = await card(court)
    await court.moderation.dispute(BEN, disputed.id, "I was there.")
    assert (await court.privacy.export(BEN.person))["open_disputes"][0]["reason"] == "I was there."
    await court.privacy.erase(BEN.person)
    assert await court.moderation.disputes(MOD, disputed.id) == []
