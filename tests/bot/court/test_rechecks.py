import asyncio
import datetime as dt

import pytest

from bot.court.checker import Checker
from bot.court.types import Alert, Answer, Cause, Interest, Route, TryLater, Undeliverable, Update
from bot.evidence.polls import Polls
from bot.workers import TimedOut
from pipeline.types import Account, Basis, Rating, Verdict
from storage.accounts import Accounts
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    OUTSIDER,
    SIGNED,
    card,
    follow,
    later,
    member,
    reports_that_it_was_signed,
    rule,
)


async def test_a_claim_is_looked_at_three_times_and_no_more(court, inbox, clock):
    court.attach("chat", inbox)
    first, start = await card(court), clock()
    await follow(court, first)
    assert first.next_look == start + dt.timedelta(hours=1)
    for hours in (0.5, 0.5, 23, 48):
        await later(court, hours=hours)
    last = await court.cards.get(first.id, ANN)
    assert [look.time - start for look in last.timeline] == list(court.settings.schedule.steps)
    assert last.next_look is None
    assert [update.changed for update in inbox.bodies(Update)] == [False, False]
    assert [answer.replaces is not None for answer in inbox.bodies(Answer)] == [False, True, True]


@pytest.mark.parametrize("hours", [23.9, 30])
async def test_downtime_that_spans_both_later_steps_brings_one_update(
    make_court, inbox, clock, hours
):
    async with make_court() as court:
        first = await card(court)
        await follow(court, first)
    clock.advance(hours=hours)
    async with make_court() as court:
        court.attach("chat", inbox)
        for minutes in (0, 10):
            await later(court, minutes=minutes)
    [update] = inbox.bodies(Update)
    assert len(update.card.timeline) == 2 and update.card.next_look is None


async def test_a_platform_s_outage_over_both_later_steps_brings_one_update(online, web, inbox):
    def down(notice):
        raise TryLater("not connected")

    await follow(online, await card(online))
    inbox.trouble, web.results = down, reports_that_it_was_signed()
    for hours in (1, 23):
        await later(online, hours=hours)
    inbox.trouble = lambda notice: None
    await later(online, minutes=5)
    [update] = inbox.bodies(Update)
    assert update.previous.verdict is Verdict.UNVERIFIED and update.changed
    assert len(update.card.timeline) == 3


def break_checker(monkeypatch, method, error):
    calls = []

    async def broken(*args):
        calls.append(args)
        raise error

    monkeypatch.setattr(Checker, method, broken)
    return calls


@pytest.mark.parametrize(("error", "attempts"), [(ValueError, 3), (TimedOut, 1)])
async def test_a_step_that_keeps_failing_is_skipped_and_the_next_still_taken(
    court, inbox, monkeypatch, error, attempts
):
    court.attach("chat", inbox)
    first = await card(court)
    with monkeypatch.context() as patch:
        calls = break_checker(patch, "in_full", error)
        for _ in range(6):
            await later(court, hours=1)
    [alert] = inbox.bodies(Alert)
    assert len(calls) == attempts and error.__name__ in alert.text
    await later(court, hours=18)
    last = await court.cards.get(first.id, ANN)
    assert (len(last.timeline), last.next_look) == (2, None)


async def test_a_look_at_a_new_ruling_that_keeps_failing_is_skipped(court, monkeypatch):
    await card(court, BRIDGE)
    calls = break_checker(monkeypatch, "by_rulings", ValueError)
    await rule(court)
    for _ in range(6):
        await later(court, minutes=6)
    assert len(calls) == 3


async def test_a_step_that_keeps_killing_the_process_is_skipped(court, monkeypatch):
    first = await card(court)
    calls = break_checker(monkeypatch, "in_full", asyncio.CancelledError)
    await later(court, hours=1)
    assert len(calls) == 20
    assert (await court.cards.get(first.id, ANN)).next_look > court.clock()


async def test_a_verdict_that_flips_is_announced_as_a_correction(online, web, inbox):
    web.results = reports_that_it_was_signed()
    first = await card(online)
    assert (first.judgement.verdict, first.judgement.basis) == (Verdict.TRUE, Basis.EVIDENCE)
    await follow(online, first, changes_only=True)
    await later(online, hours=1)
    assert not inbox.bodies(Update)
    await rule(online, SIGNED, Rating.FALSE)
    [update] = inbox.bodies(Update)
    assert update.correction and update.cause is Cause.RULING
    assert (update.previous.verdict, update.card.judgement.verdict) == (Verdict.TRUE, Verdict.FALSE)


async def test_a_source_that_is_down_is_named_and_takes_nothing_back(online, web):
    web.results = reports_that_it_was_signed()
    first = await card(online)
    web.serve("/search", status=503)
    await later(online, hours=1)
    second = (await online.cards.get(first.id, ANN)).judgement
    assert second.failed == ("SearXNG",)
    assert (second.verdict, second.whats_true) == (Verdict.TRUE, first.judgement.whats_true)


async def test_asking_again_retries_a_source_that_had_failed(online, web, clock):
    web.serve("/search", status=503)
    assert (await card(online)).judgement.verdict is Verdict.UNVERIFIED
    del web.handlers["/search"]
    web.results = reports_that_it_was_signed()
    clock.advance(minutes=10)
    assert (await card(online)).judgement.verdict is Verdict.TRUE


async def test_a_ruling_reopens_a_claim_for_thirty_days_and_no_longer(court, inbox):
    court.attach("chat", inbox)
    old = await card(court, SIGNED)
    await later(court, days=2)
    recent = await card(court, BRIDGE)
    await later(court, days=29)
    for each in (old, recent):
        await follow(court, each)
    await rule(court, SIGNED)
    await rule(court, BRIDGE)
    assert [update.card.id for update in inbox.bodies(Update)] == [recent.id]
    assert (await card(court, SIGNED)).judgement.basis is Basis.FACT_CHECK


async def test_a_ruling_on_something_else_disturbs_nobody(court, inbox):
    court.attach("chat", inbox)
    await follow(court, await card(court, BRIDGE))
    await rule(court, "Oakford's new bridge was painted green by volunteers.")
    assert len(inbox.notices) == 1


async def test_a_label_that_is_not_understood_lends_no_verdict(court):
    await rule(court, BRIDGE, None)
    assert (await card(court, BRIDGE)).judgement.verdict is Verdict.UNVERIFIED


async def test_an_old_ruling_does_not_settle_a_claim_about_now(court):
    statement = "Unemployment in Elmtown is now 3 percent."
    await rule(court, statement, Rating.TRUE, published=dt.date(2012, 5, 3))
    judgement = (await card(court, statement)).judgement
    assert judgement.verdict is Verdict.UNVERIFIED
    assert "2012" in judgement.note


async def test_a_claim_asked_again_weeks_later_starts_afresh_without_waking_old_followers(
    court, inbox
):
    court.attach("chat", inbox)
    await follow(court, await card(court))
    for days in (1, 20):
        await later(court, days=days)
    inbox.notices.clear()
    again = await card(court, asker=OUTSIDER)
    await later(court, hours=1)
    assert len(again.timeline) == 1 and again.next_look
    assert {answer.request.asker for answer in inbox.bodies(Answer)} == {OUTSIDER}
    assert not inbox.bodies(Update)


async def test_from_unverified_to_denied_to_ruled_across_restarts(make_online, web, inbox, clock):
    """Closed DMs, a deleted card and a source that is down lose nothing else."""
    claim = "Elmtown Transit is closing every night bus route."
    author, hermit = member("author"), member("hermit")

    def trouble(notice):
        if notice.to.id == "hermit" or (notice.to.route is Route.REPLY and notice.body.replaces):
            raise Undeliverable("closed, or deleted")

    inbox.trouble = trouble
    async with make_online() as court:
        court.attach("chat", inbox)
        await Accounts(court.db).add([Account("Elmtown Transit", "bluesky", "transit.example")])
        await court.histories.join(author)
        first = await card(court, claim, author=author.person, post="p1")
        await follow(court, first, hermit)
        await follow(court, first, BEN)
        assert first.judgement.verdict is Verdict.UNVERIFIED
        assert (await court.histories.member(author)).overall.count == 0
        await court.stop()

    clock.advance(minutes=90)
    denial = "Elmtown Transit is not closing any night bus route. All six will keep running."
    web.skeet("transit.example", denial, clock() - dt.timedelta(minutes=40))
    web.serve("/search", status=503)
    async with make_online() as court:
        # Not attached: the step is taken, and the process dies before its notices are sent.
        await later(court)
        await court.stop()

    async with make_online() as court:
        court.attach("chat", inbox)
        await later(court)
        [second] = inbox.bodies(Update)
        assert second.card.judgement.confidence < first.judgement.confidence
        assert "not closing" in second.card.judgement.whats_false[0].text
        assert second.card.judgement.failed == ("SearXNG",)
        midway = await court.histories.member(author)
        await court.stop()

    clock.advance(hours=23)
    web.rule(claim, "False", day=clock().date())
    for _ in range(2):
        async with make_online() as court:
            court.attach("chat", inbox)
            await polls(court).politifact()
            await later(court)
            history = await court.histories.member(author)
            asker = await court.histories.member(ANN)
            assert (await court.operator.status()).unsent == 0
    _, third = inbox.bodies(Update)
    assert third.card.judgement.ruling.check.rating is Rating.FALSE
    assert len(third.card.timeline) == 3 and third.card.next_look is None
    assert [entry.confidence for entry in history.entries] == [third.card.judgement.confidence]
    assert midway.entries in ((), history.entries), "The history changed twice."
    assert asker.overall.count == 0
    assert len(inbox.bodies(Answer)) == 1


async def test_a_feed_polled_again_after_a_restart_announces_nothing_again(
    make_online, web, inbox, clock
):
    web.rule(BRIDGE, "False", day=clock().date(), speaker="Dana Reyes")
    for _ in range(2):
        async with make_online() as court:
            court.attach("chat", inbox)
            await court.subscriptions.add(BEN, Interest.PERSON, "dana reyes")
            await polls(court).politifact()
            await later(court)
    assert [notice.body.check.statement for notice in inbox.notices] == [BRIDGE]


def polls(court):
    async def nothing(_):
        pass

    return Polls(court.gatherer, court.known, on_rulings=nothing, on_alert=court.operator.alert)
