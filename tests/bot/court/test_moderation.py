import datetime as dt
from dataclasses import replace

import pytest

from bot.court.types import Answer, Cause, Dispute, Update
from pipeline.limits import Refused
from pipeline.types import Rating, Verdict
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    MOD,
    OUTSIDER,
    ask,
    card,
    follow,
    later,
    member,
    request,
    rule,
)


@pytest.mark.parametrize(
    ("rules", "allowed", "why"),
    [
        ({"channels": ("facts",)}, {"channel": "thread", "parent_channel": "facts"}, "channels"),
        ({"roles": ("editor",)}, {"roles": ("reader", "editor")}, "roles"),
        ({"roles": ("editor",)}, {"asker": MOD}, "roles"),
        ({"paused": True}, {"asker": OUTSIDER}, "paused"),
    ],
)
async def test_a_server_s_rules_decide_who_may_ask_and_where(court, rules, allowed, why):
    await court.moderation.configure(MOD, **rules)
    with pytest.raises(Refused, match=why):
        await court.submit(request(channel="general"))
    assert await court.admit(request(**allowed))


async def test_a_cooldown_is_each_member_s_and_a_quota_the_server_s(court, clock):
    await court.stop()
    clock.now = clock.now.replace(hour=12)
    await court.moderation.configure(MOD, cooldown=60, quota=3)
    await court.submit(request())
    clock.advance(seconds=20)
    with pytest.raises(Refused, match="again in 40 s"):
        await court.submit(request())
    await court.submit(request(asker=BEN))
    clock.advance(seconds=40)
    await court.submit(request())
    with pytest.raises(Refused, match="daily quota of 3"):
        await court.submit(request(asker=MOD))
    clock.advance(hours=12)
    assert await court.submit(request())


async def test_a_server_can_make_every_answer_private(court):
    await court.moderation.configure(MOD, private=True)
    answer = await ask(court)
    assert answer.request.private and answer.cards[0].private


async def test_only_this_server_s_moderators_may_act(court):
    id, moderation = (await card(court)).id, court.moderation
    acts = (
        lambda viewer: moderation.correct(viewer, id, Rating.TRUE, "I was there."),
        lambda viewer: moderation.withdraw(viewer, id, "Unsafe."),
    )
    for act in acts:
        for viewer in (ANN, replace(OUTSIDER, moderator=True), member("ann", "own", True)):
            with pytest.raises(Refused):
                await act(viewer)
    for attempt in (moderation.configure(ANN, paused=True), moderation.audit(ANN)):
        with pytest.raises(Refused, match="Only a moderator"):
            await attempt
    assert await moderation.audit(MOD) == []


async def test_a_correction_holds_in_one_server_tells_followers_and_rights_the_history(
    court, inbox
):
    court.attach("chat", inbox)
    await rule(court)
    await court.histories.join(BEN)
    here = await card(court, BRIDGE, author=BEN.person, post="p1")
    there = await card(court, BRIDGE, OUTSIDER)
    await follow(court, here, changes_only=True)
    await follow(court, there, OUTSIDER, changes_only=True)
    inbox.notices.clear()

    await court.moderation.correct(
        MOD, here.id, Rating.TRUE, "See the audit.", "https://a.example/x"
    )
    await court.drain()
    [edit], [update] = inbox.bodies(Answer), inbox.bodies(Update)
    assert edit.cards[0].override.reason == "See the audit."
    assert update.correction and update.cause is Cause.MODERATOR

    await later(court, days=1)
    assert len(inbox.bodies(Update)) == 1
    assert (await card(court, BRIDGE, BEN)).judgement.verdict is Verdict.TRUE
    assert (await court.cards.get(there.id, OUTSIDER)).judgement.verdict is Verdict.FALSE
    [entry] = (await court.histories.member(BEN)).entries
    assert entry.confidence == Rating.TRUE.confidence
    [act] = await court.moderation.audit(MOD)
    assert (act.by, act.action, act.card) == ("mod", "correct", here.id)
    assert act.detail == "False → True: See the audit. https://a.example/x"


async def test_a_correction_holds_however_old_the_post_becomes_until_it_is_undone(court, clock):
    post = {"post": "p1", "date": clock().date()}
    first = await card(court, **post)
    await court.moderation.correct(MOD, first.id, Rating.TRUE, "I was there.")
    await later(court, days=8)
    again = await card(court, **post)
    assert again.override.rating is again.judgement.rating is Rating.TRUE
    assert (await card(court, asker=OUTSIDER, **post)).override is None
    await court.moderation.restore(MOD, again.id, "I was not.")
    assert [(await court.cards.get(c.id, ANN)).override for c in (first, again)] == [None, None]


async def test_a_correction_of_an_old_post_holds_for_a_fresh_repeat(court, clock):
    old = await card(court, post="p1", date=clock().date() - dt.timedelta(days=30))
    await court.moderation.withdraw(MOD, old.id, "Unsafe.")
    assert (await card(court)).override.reason == "Unsafe."


async def test_a_correction_of_a_claim_about_today_holds_for_that_day_alone(court, clock):
    text, day = "The Elmtown library is closed today.", clock().date()
    await court.moderation.correct(MOD, (await card(court, text)).id, Rating.TRUE, "It is.")
    await later(court, days=8)
    assert (await card(court, text, date=day)).override
    assert (await card(court, text)).override is None


async def test_a_withdrawn_verdict_leaves_the_history_until_it_is_restored(court):
    await rule(court)
    await court.histories.join(BEN)
    first = await card(court, BRIDGE, author=BEN.person, post="p1")
    withdrawn = (await court.moderation.withdraw(MOD, first.id, "Doubtful.")).judgement
    assert (withdrawn.verdict, withdrawn.whats_false) == (Verdict.UNVERIFIED, ())
    assert (await court.histories.member(BEN)).overall.count == 0
    assert await court.moderation.restore(MOD, first.id, "It was right.") == first
    assert (await court.histories.member(BEN)).overall.count == 1


async def test_a_dispute_reaches_the_review_channel_once(court, inbox):
    court.attach("chat", inbox)
    id = (await card(court)).id
    with pytest.raises(Refused, match="no review channel"):
        await court.moderation.dispute(BEN, id, "Wrong.")
    await court.moderation.configure(MOD, review_channel="review")
    with pytest.raises(Refused, match="must be a link"):
        await court.moderation.dispute(BEN, id, "Wrong.", "my uncle")
    await court.moderation.dispute(BEN, id, "Wrong.", "https://a.example/x")
    with pytest.raises(Refused, match="already"):
        await court.moderation.dispute(BEN, id, "Still wrong.")
    await court.drain()
    [dispute] = inbox.bodies(Dispute)
    assert (dispute.by, dispute.source) == (BEN.person, "https://a.example/x")
    assert inbox.notices[-1].to.id == "review"


async def test_a_private_check_opens_to_moderators_only_when_its_asker_disputes_it(court):
    await court.moderation.configure(MOD, review_channel="review")
    id = (await card(court, private=True)).id
    with pytest.raises(Refused):
        await court.moderation.withdraw(MOD, id, "Doubtful.")
    await court.moderation.dispute(member("ann", None), id, "Wrong.")
    assert (await court.moderation.withdraw(MOD, id, "Doubtful.")).override


async def test_a_correction_that_the_first_release_stored_on_an_old_post_holds_for_repeats(
    make_court, clock
):
    old, older = (clock().date() - dt.timedelta(days) for days in (10, 20))
    async with make_court() as court:
        sibling = await card(court, BRIDGE, date=older)
        corrected = await card(court, BRIDGE, date=old)
        await court.db.execute("UPDATE claims SET family = NULL")
        await court.moderation.correct(MOD, corrected.id, Rating.TRUE, "I saw the bill.")
        assert not (await court.cards.get(sibling.id, ANN)).override
    async with make_court() as court:
        repeat = await card(court, BRIDGE)
        assert repeat.override and (await court.cards.get(sibling.id, ANN)).override
        await court.moderation.restore(MOD, repeat.id, "I misread it.")
        for each in (sibling, corrected, repeat):
            assert not (await court.cards.get(each.id, ANN)).override
