import asyncio

import pytest

from bot import wording
from bot.court.items import Options
from bot.court.types import Answer, Update
from pipeline.sources.page import Kind, Page
from pipeline.types import Report, Verdict
from tests.bot.court.scene import ANN, BRIDGE, SIGNED, card, follow, later, request, rule
from tests.fakemodel import FakeModel, believing, reply

SNIPPET = "... the mayor of Elmtown signed Bill 12 on Monday, before ..."
"""Too little for the built-in judge."""
REPORTS = [Report(SNIPPET, "https://news.example/bill")]


def result(text, site="news.example"):
    return {"url": f"https://{site}/bill", "title": "", "content": text}


@pytest.fixture
def model():
    with FakeModel() as server:
        server.script = believing("true", "signed")
        yield server


@pytest.fixture
def sections(model):
    def sections(timeout=30, **judge):
        rationale = {"base_url": model.url, "timeout_seconds": timeout}
        return {"rationale": rationale, "judge": {"reader": "openai", "model": "org/tiny"} | judge}

    return sections


@pytest.fixture
async def counselled(make_online, sections, web, inbox):
    web.results = [result(SNIPPET)]
    async with make_online(**sections()) as court:
        court.attach("chat", inbox)
        yield court


async def checked(make_court, **sections):
    async with make_court(**sections) as court:
        return (await court.check(SIGNED, reports=REPORTS)).judgements[0]


async def test_check_waits_for_the_model_and_a_repeat_is_free(make_court, sections, model):
    assert (await checked(make_court)).verdict is Verdict.UNVERIFIED and not model.requests
    heard = await checked(make_court, **sections())
    assert heard.verdict is Verdict.TRUE
    assert wording.basis(heard) == "estimate from 1 source, read by tiny"
    assert await checked(make_court, **sections()) == heard
    [asked] = model.requests
    assert (asked["model"], asked["response_format"]["type"]) == ("org/tiny", "json_schema")


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("I'm sorry, I can't help with that.", "a refusal"),
        (reply("true", ["supports"])[:40], "cut off"),
        ('{"verdict": "true"}', 'no valid "stances"'),
        (b'{"choices": [{"message": {"content": null, "refusal": "No."}}]}', "a refusal"),
        (b"<html>Sign in</html>", "ValidationError"),
        (400, "HTTP 400"),
        (429, "HTTP 429"),
        (500, "HTTP 500"),
        (None, "TimeoutError"),
    ],
)
async def test_a_failure_leaves_the_built_in_judgement_and_is_not_remembered(
    make_court, sections, model, caplog, said, reason
):
    working, model.script = model.script, lambda _: said
    if said is None:
        model.awake.clear()
    failed = await checked(make_court, **sections(timeout=30 if said else 0.1))
    assert failed == await checked(make_court)
    assert reason in caplog.text
    model.script = working
    model.awake.set()
    assert (await checked(make_court, **sections())).verdict is Verdict.TRUE


@pytest.mark.parametrize(
    ("refused", "sent"),
    [
        ({"response_format"}, {"max_tokens", "temperature"}),
        ({"max_tokens", "temperature"}, {"max_completion_tokens", "response_format"}),
    ],
)
async def test_a_refused_field_is_left_out(make_court, sections, model, refused, sent):
    model.refuses = refused
    assert (await checked(make_court, **sections(daily_calls=1))).verdict is Verdict.TRUE
    assert model.requests[-1].keys() == {"model", "messages", *sent}


async def test_a_whole_text_in_chat_neither_waits_for_it_nor_leaves_a_reply(counselled, model):
    async def told(*_):
        pass

    speech = Page(Kind.DOCUMENT, SIGNED)
    [item] = (await counselled.rundown_queue.run(request(), speech, Options(), told)).items
    assert item.searched and item.judgement.whats_true and not model.requests
    assert not await counselled.db.fetch("SELECT 1 FROM model_replies")


async def test_the_day_s_budget_survives_a_restart(make_court, sections, model, clock, caplog):
    model.script = lambda _: 429
    for _ in range(3):
        spent = await checked(make_court, **sections(daily_calls=2))
    assert len(model.requests) == 2 and "judge.daily_calls, is spent" in caplog.text
    assert spent == await checked(make_court)
    clock.advance(days=1)
    await checked(make_court, **sections(daily_calls=2))
    assert len(model.requests) == 3


async def test_a_ruling_is_not_put_to_the_model(counselled, model):
    await rule(counselled)
    assert (await card(counselled, BRIDGE)).judgement.ruling and not model.requests


async def test_a_slow_model_holds_up_no_answer_and_then_corrects_it(counselled, model, inbox):
    answered = asyncio.Event()
    inbox.trouble = lambda notice: answered.set()
    model.awake.clear()
    await counselled.submit(request())
    await asyncio.wait_for(answered.wait(), 120)
    [first] = inbox.bodies(Answer)[0].cards
    assert (first.judgement.verdict, first.judgement.model) == (Verdict.UNVERIFIED, None)
    await follow(counselled, first)
    model.awake.set()
    await counselled.drain()
    [revised] = inbox.bodies(Answer)[-1].cards
    assert (revised.id, revised.judgement.model) == (first.id, "org/tiny")
    [update] = inbox.bodies(Update)
    assert update.changed and update.card.judgement.verdict is Verdict.TRUE


async def test_a_model_that_agrees_revises_the_card_and_tells_nobody(counselled, web, inbox):
    web.results = [result("The mayor of Elmtown signed Bill 12 on Monday.", "reuters.com")]
    shown = await card(counselled)
    assert (shown.judgement.verdict, shown.judgement.model) == (Verdict.TRUE, "org/tiny")
    assert len(shown.timeline) == 1 and not inbox.bodies(Update)


@pytest.mark.parametrize("outage", [False, True])
async def test_later_steps_do_not_swing_between_the_readers(counselled, web, model, inbox, outage):
    first = await card(counselled)
    await follow(counselled, first)
    inbox.notices.clear()
    await later(counselled, hours=1)
    assert len(model.requests) == 1
    web.results.append(result("Elmtown's council debated Bill 12 for hours.", "other.example"))
    if outage:
        model.script = lambda _: 503
    await later(counselled, hours=23)
    assert len(model.requests) == 2
    assert {a.cards[0].judgement.verdict for a in inbox.bodies(Answer)} == {Verdict.TRUE}
    assert [update.changed for update in inbox.bodies(Update)] == [False, False]


async def test_an_outage_does_not_shield_a_verdict_from_new_evidence(counselled, web, model):
    first = await card(counselled)
    denial = "The mayor of Elmtown did not sign Bill 12; she vetoed it on Monday."
    web.results, model.script = [result(denial), result(denial, "reuters.com")], lambda _: 503
    await later(counselled, hours=1)
    last = (await counselled.cards.get(first.id, ANN)).judgement
    assert (last.verdict, last.model) == (Verdict.FALSE, None)


async def test_a_referral_cut_off_by_a_restart_is_taken_up_again(make_online, sections, web, model):
    web.results = [result(SNIPPET)]
    model.awake.clear()
    async with make_online(**sections()) as court:
        await court.submit(request())
        async with asyncio.timeout(120):
            while not model.requests:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        await court.stop()
    model.awake.set()
    async with make_online(**sections()) as court:
        await later(court)
        assert (await court.cards.get(1, ANN)).judgement.verdict is Verdict.TRUE


async def test_it_gets_one_more_round_of_searches(counselled, web, model):
    web.results = [result("Elmtown's council debated Bill 12 for hours.", "other.example")]

    def wanting(messages):
        web.results = [result(SNIPPET)]
        return believing("true", "signed", searches=["Elmtown signing ceremony"])(messages)

    model.script = wanting
    assert (await card(counselled)).judgement.verdict is Verdict.TRUE
    assert len(model.requests) == 2
    assert any("ceremony" in asked.query["q"] for asked in web.asked("/search"))


async def test_it_gets_no_search_for_an_accusation_against_a_private_person(counselled, web, model):
    model.script = believing("true", "confessed", searches=["Corwin Haskett theft"])
    accused = "Corwin Haskett was arrested for stealing from his employer."
    await counselled.check(accused, reports=[Report("Corwin Haskett has left his employer.")])
    assert model.requests and not web.requests


async def test_its_replies_are_exported_and_erased_with_the_asker(counselled, model):
    await card(counselled)
    [kept] = (await counselled.privacy.export(ANN.person))["language_model_replies"]
    assert "Elmtown" in kept["reply"]
    await counselled.privacy.erase(ANN.person)
    for table in ("model_replies", "referrals"):
        assert not await counselled.db.fetch(f"SELECT 1 FROM {table}")
