import pytest

from bot.court.protection import PROTECTED, UNSEARCHED
from pipeline.defense.sites import Reliability
from pipeline.types import Account, Rating, Report, Verdict
from storage.accounts import Accounts
from tests.bot.court.scene import BRIDGE, ask, card, rule

ACCUSED = "Corwin Haskett was arrested for stealing from his employer."


@pytest.mark.parametrize(
    "text",
    [
        ACCUSED,
        "<@123> is a convicted burglar",
        "is it true that @corwin_h went to prison for fraud?",
        "My neighbour sells drugs to children.",
        "Why was Corwin Haskett arrested for fraud?",
    ],
)
async def test_an_accusation_is_neither_shown_nor_searched_for(online, web, text):
    answer = await ask(online, text)
    assert (answer.cards, answer.note, answer.withheld) == ((), PROTECTED, True)
    assert not web.requests


@pytest.mark.parametrize(
    "text",
    [
        "Donald Trump was convicted of fraud.",
        "Senator Haskett took bribes from a casino.",
        "Corwin Haskett won the Elmtown marathon.",
    ],
)
async def test_public_figures_and_harmless_claims_are_checked(online, web, text):
    assert (await card(online, text)).judgement.claim == text
    assert web.requests


async def test_the_other_claims_of_a_message_are_still_checked(online):
    answer = await ask(online, f"{ACCUSED}\n{BRIDGE}")
    assert [each.judgement.claim for each in answer.cards] == [BRIDGE] and answer.withheld


async def test_a_ruling_makes_a_claim_public(court):
    await rule(court, ACCUSED, Rating.FALSE)
    assert (await card(court, ACCUSED)).judgement.verdict is Verdict.FALSE


async def test_an_official_account_makes_its_owner_public(court):
    await Accounts(court.db).add([Account("Corwin Haskett", "x", "chaskett")])
    assert (await card(court, ACCUSED)).judgement.claim == ACCUSED


async def test_a_one_off_check_weighs_only_the_evidence_that_came_with_it(online, web):
    [bare] = (await online.check(ACCUSED)).judgements
    assert (bare.verdict, bare.note) == (Verdict.UNVERIFIED, UNSEARCHED)
    report = Report(text=ACCUSED, url="https://paper.example/story")
    [weighed] = (await online.check(ACCUSED, reports=[report])).judgements
    assert weighed.note != UNSEARCHED and not web.requests


async def test_a_satire_page_gets_one_answer(online, web, monkeypatch):
    rated = {"127.0.0.1": Reliability.SATIRE}
    monkeypatch.setattr("pipeline.defense.sites._ratings", lambda: rated)
    answer = await ask(online, f"is this true? {web.url}/story")
    assert not answer.cards and "127.0.0.1 is listed as a satire site" in answer.note
