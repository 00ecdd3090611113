import asyncio
import threading
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.court import checker
from bot.court.admission import PER_MINUTE, Busy
from bot.court.turns import FairOrder
from bot.court.types import Alert, Answer
from bot.workers import TimedOut
from pipeline.limits import TEXT_CHARS, Refused
from pipeline.models import Models
from pipeline.types import Basis, Verdict
from tests.bot.court.scene import ANN, BRIDGE, SIGNED, ask, card, later, member, request, rule


@pytest.fixture
def judged(monkeypatch):
    """The claims that reach the real judge."""
    claims, judge = [], checker.judge

    def counted(claim, *rest):
        claims.append(claim.text)
        return judge(claim, *rest)

    monkeypatch.setattr(checker, "judge", counted)
    return claims


async def test_a_rated_claim_is_answered_where_it_was_asked(court, inbox):
    court.attach("chat", inbox)
    check = await rule(court)
    await ask(court, BRIDGE, key="m")
    [notice] = inbox.notices
    [answered] = notice.body.cards
    assert notice.to.id == "reply-to-m"
    assert answered.judgement.verdict is Verdict.FALSE
    assert answered.judgement.ruling.check.url == check.url


async def test_a_greeting_gets_a_note_and_no_card(court):
    answer = await ask(court, "Good morning, everyone!")
    assert (answer.cards, answer.verdict) == ((), Verdict.NO_CLAIM)
    assert "no claim" in answer.note


async def test_a_request_outlives_the_process_that_accepted_it(make_court, inbox):
    async with make_court() as court:
        await court.submit(request(key="m"))
        await court.stop()
        assert (await court.operator.status()).waiting == 1
    async with make_court() as court:
        court.attach("chat", inbox)
        assert not await court.submit(request(key="m"))
        await later(court)
    assert [len(answer.cards) for answer in inbox.bodies(Answer)] == [1]


async def test_stopping_finishes_what_was_accepted(make_court, inbox):
    async with make_court() as court:
        court.attach("chat", inbox)
        await court.submit(request())
    assert len(inbox.bodies(Answer)) == 1


async def test_a_claim_asked_many_times_at_once_is_checked_once(court, inbox, judged):
    court.attach("chat", inbox)
    await rule(court)
    askers = [member(f"p{n}", f"s{n % 5}") for n in range(20)]
    await asyncio.gather(*(court.submit(request(BRIDGE, asker)) for asker in askers))
    await court.drain()
    assert judged == [BRIDGE]
    assert len({answer.cards[0].id for answer in inbox.bodies(Answer)}) == 20


async def test_a_repeat_and_a_quiet_step_call_no_model_even_after_a_restart(make_court):
    async with make_court() as court:
        await ask(court)
        await later(court)
    async with make_court() as court:
        court.workers.models = cold = Models()
        await ask(court, asker=member("ben", "elsewhere"))
        await later(court, hours=1)
        assert len((await card(court)).timeline) == 1
        assert len((await court.cards.get(1, ANN)).timeline) == 2
        assert cold.computed == 0


async def test_requests_are_accepted_while_the_model_is_stuck(court, inbox):
    court.attach("chat", inbox)
    free = threading.Event()
    stuck = asyncio.create_task(court.workers.run(lambda models: free.wait(60)))
    for n in range(20):
        assert await court.submit(request(asker=member(f"p{n}")))
    assert (await court.operator.status()).waiting == 20
    free.set()
    await stuck
    await court.drain()
    assert len(inbox.notices) == 20


async def test_a_raid_fills_half_of_the_queue_and_leaves_room_for_others(make_court):
    async with make_court(workers={"queue": 10}) as court:
        await court.stop()
        raid = (court.submit(request(asker=member(f"p{n}", "raided"))) for n in range(30))
        results = await asyncio.gather(*raid, return_exceptions=True)
        assert results.count(True) == 5
        assert all(isinstance(r, Busy) and "busy" in str(r) for r in results if r is not True)
        assert await court.submit(request())


@given(st.lists(st.sampled_from("abcd"), max_size=40))
def test_no_server_is_served_twice_while_another_waits(places):
    waiting, fair_order, served = [(id, p, p) for id, p in enumerate(places)], FairOrder(), []
    while waiting:
        id = next(fair_order.order(waiting, ()))
        assert id == min(i for i, place, _ in waiting if place == places[id])
        assert served.count(places[id]) == min(served.count(place) for _, place, _ in waiting)
        served.append(places[id])
        waiting.remove((id, places[id], places[id]))


def test_people_in_one_place_take_turns():
    waiting, fair_order = (
        [(1, "dm", "flooder"), (2, "dm", "flooder"), (3, "dm", "ben")],
        FairOrder(),
    )
    assert [next(fair_order.order(waiting[served:], ())) for served in (0, 1)] == [1, 3]


@pytest.mark.parametrize("server", [None, "town"])
async def test_a_flood_from_one_person_holds_up_nobody_beside_them(
    court, inbox, monkeypatch, server
):
    stuck = asyncio.Event()

    async def slow_site(url):
        await stuck.wait()
        raise Refused("Too slow.")

    monkeypatch.setattr(court.gatherer, "read_link", slow_site)
    for n in range(PER_MINUTE):
        await court.submit(request(f"https://slow.example/{n}", member("flooder", server)))
    answered = asyncio.Event()
    inbox.trouble = lambda notice: answered.set()
    court.attach("chat", inbox)
    await court.submit(request("Good morning!", member("ben", server)))
    try:
        await asyncio.wait_for(answered.wait(), 30)
    finally:
        stuck.set()
    await court.drain()
    assert inbox.notices[0].body.request.asker.person.id == "ben"
    assert len(inbox.notices) == PER_MINUTE + 1


async def test_one_person_cannot_fill_the_queue_that_direct_messages_share(make_court, clock):
    async with make_court(workers={"queue": 4 * PER_MINUTE}) as court:
        await court.stop()
        with pytest.raises(Refused, match="already waiting"):
            for _ in range(2 * PER_MINUTE):
                await court.submit(request(asker=member("flooder", None)))
                clock.advance(seconds=3)
        assert await court.submit(request(asker=member("ben", None)))


async def test_one_person_cannot_ask_without_limit(court, clock):
    for n in range(PER_MINUTE):
        await court.submit(request("Hello!", member(server=f"s{n}")))
    await court.drain()
    with pytest.raises(Refused, match="in a minute"):
        await court.submit(request())
    clock.advance(seconds=61)
    assert await court.submit(request())


async def test_an_overlong_text_is_refused_before_it_is_stored(court):
    with pytest.raises(Refused, match="the limit is"):
        await court.submit(request("a" * (TEXT_CHARS + 1)))
    assert (await court.operator.status()).waiting == 0


async def test_broken_unicode_is_still_answered(court):
    assert (await card(court, f"{SIGNED}\ud83d\x00")).judgement.claim.startswith(SIGNED[:-1])


async def test_a_worker_that_crashes_once_loses_nothing(court, monkeypatch):
    judge, crashes = checker.judge, [MemoryError()]

    def flaky(*args):
        if crashes:
            raise crashes.pop()
        return judge(*args)

    await rule(court)
    monkeypatch.setattr(checker, "judge", flaky)
    assert (await card(court, BRIDGE)).judgement.basis is Basis.FACT_CHECK


async def test_a_check_that_keeps_failing_tells_the_asker_and_the_operator(
    court, inbox, monkeypatch
):
    court.attach("chat", inbox)
    monkeypatch.setattr(checker, "judge", None)
    await ask(court)
    await later(court, minutes=1)
    [answer], [alert] = inbox.bodies(Answer), inbox.bodies(Alert)
    assert not answer.cards and "went wrong" in answer.note
    assert "TypeError" in alert.text


async def test_a_check_that_timed_out_is_not_tried_again(court, monkeypatch):
    calls = []

    def hung(*args):
        calls.append(args)
        raise TimedOut

    monkeypatch.setattr(checker, "judge", hung)
    answer = await ask(court)
    await later(court, minutes=1)
    assert len(calls) == 1 and "went wrong" in answer.note


async def test_a_pause_refuses_new_requests_and_holds_accepted_ones(make_court, inbox):
    async with make_court() as court:
        await court.stop()
        await court.submit(request())
        await court.operator.pause(True)
    async with make_court() as court:
        court.attach("chat", inbox)
        with pytest.raises(Busy, match="paused"):
            await court.submit(request())
        await later(court)
        assert (await court.operator.status()).paused and not inbox.notices
        await court.operator.pause(False)
        await later(court)
    assert len(inbox.notices) == 1


async def test_a_one_off_check_judges_as_the_bot_does_and_leaves_no_case(court, clock):
    await rule(court)
    [once] = (await court.check(BRIDGE, date=clock().date())).judgements
    assert (await court.operator.status()).open_claims == 0
    stored = (await card(court, BRIDGE)).judgement
    assert replace(once, matches=()) == replace(stored, matches=())
