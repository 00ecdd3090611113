from bot import wording
from pipeline.types import Verdict
from tests.bot.court.scene import ANN, card, later
from tests.fakemodel import FakeModel, believing


def result(text, site):
    return {"url": f"https://{site}/bill", "title": "", "content": text}


async def test_opposite_readings_withdraw_the_verdict_once(make_online, web, monkeypatch):
    monkeypatch.setattr("pipeline.counsel.checks.PLAUSIBLE", 0)
    web.results = [result("The mayor of Elmtown did not sign Bill 12.", "reuters.com")]
    with FakeModel() as model:
        model.script = believing("true", "sign")
        sections = {"judge": {"reader": "openai"}, "rationale": {"base_url": model.url}}
        async with make_online(**sections) as court:
            first = await card(court)
            assert "opposite ways" in wording.note(first.judgement) and first.judgement.whats_false
            web.results.append(result("Elmtown's council debated Bill 12.", "other.example"))
            await later(court, hours=1)
            looks = (await court.cards.get(first.id, ANN)).timeline
    assert len(model.requests) == 2
    assert [look.verdict for look in looks] == [Verdict.FALSE, *[Verdict.UNVERIFIED] * 2]
