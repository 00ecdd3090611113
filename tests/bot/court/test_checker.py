import datetime as dt
from dataclasses import replace

import pytest

from pipeline.types import NEUTRAL, Basis, Claim, Judgement, Rating, Report, Verdict
from tests.bot.court.scene import SIGNED, card, rule

PAGE = Report("Bill 12\nThe mayor signed it.", "https://paper.example/bill")


@pytest.fixture
def weighed(monkeypatch):
    """The evidence that reaches the judge."""
    seen = []

    def judge(claim, evidence, legitimacy, models):
        seen.append(evidence)
        return Judgement(claim.text, Verdict.UNVERIFIED)

    monkeypatch.setattr("bot.court.checker.judge", judge)
    return seen


async def look(court, *reports, earlier=None):
    subject = await court._checker.subject(Claim(SIGNED), NEUTRAL)
    return await court._checker.in_full(subject, earlier, supplied=reports)


async def test_the_operator_s_sites_apply_to_supplied_and_earlier_reports(make_court, weighed):
    old, new = (Report("It was signed.", f"https://{n}.spam.example/") for n in "ab")
    async with make_court() as court:
        earlier = await look(court, old)
    sites = {"prefer_sites": ["paper.example"], "block_sites": ["spam.example"]}
    async with make_court(sources=sites) as court:
        await look(court, PAGE, new, earlier=earlier)
    assert (weighed[-1].reports, weighed[-1].preferred) == ((PAGE,), ("paper.example",))


async def test_a_page_is_replaced_by_its_newer_copy_and_not_by_a_snippet(court, weighed):
    corrected = replace(PAGE, text="Bill 12\nCorrection: the mayor vetoed it.")
    second = await look(court, corrected, earlier=await look(court, PAGE))
    assert weighed[-1].reports == (corrected,)
    await look(court, replace(PAGE, text="Bill 12 news"), earlier=second)
    assert corrected in weighed[-1].reports


async def test_an_undated_claim_is_today_s_in_the_bot_and_in_a_check(court):
    text, then = "The unemployment rate is 3.5%.", dt.date(2019, 10, 4)
    await rule(court, text, Rating.TRUE, published=then)
    assert (await card(court, text)).judgement.basis is Basis.NONE
    assert (await court.check(text)).judgements[0].basis is Basis.NONE
    for when in ({"date": then}, {"as_of": then + dt.timedelta(days=9)}):
        assert (await court.check(text, **when)).judgements[0].basis is Basis.FACT_CHECK
