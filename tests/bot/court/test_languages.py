"""Claims in other languages, from the message to the verdict."""

import pytest

from pipeline.claims.language import FOREIGN
from pipeline.exfake.foreign import digits
from pipeline.judge import judge
from pipeline.types import NEUTRAL, Basis, Claim, Evidence, FactCheck, Rating, Report, Verdict

FERRY = FactCheck(
    "https://checks.example/ferry",
    "Says Mayor Rosa Quintero sold the Elmtown ferry to her brother.",
    Rating.FALSE,
    "false",
)
WATER = FactCheck(
    "https://checks.example/agua",
    "El agua del grifo de Oakford causa calvicie en los hombres.",
    Rating.FALSE,
    "false",
)


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("la alcaldesa Quintero le vendió el ferry de Elmtown a su hermano", FERRY),
        ("Bürgermeisterin Quintero hat die Fähre von Elmtown an ihren Bruder verkauft", FERRY),
        (WATER.statement, WATER),
        ("en Oakford el agua del grifo deja calvos a los hombres", WATER),
    ],
)
async def test_a_ruling_is_found_across_languages(text, check, court):
    await court.known.add([FERRY, WATER])
    [judgement] = (await court.check(text)).judgements
    assert (judgement.verdict, judgement.ruling.check) == (Verdict.FALSE, check)


@pytest.mark.parametrize(
    "text",
    [
        "la alcaldesa Quintero inauguró el ferry de Elmtown con su hermano",
        "la alcaldesa Quintero nunca le vendió el ferry de Elmtown a su hermano",
    ],
)
async def test_a_foreign_near_miss_or_denial_is_not_rated_false(text, court):
    await court.known.add([FERRY])
    [judgement] = (await court.check(text)).judgements
    assert judgement.verdict is not Verdict.FALSE
    assert judgement.matches[0].check == FERRY


def test_foreign_evidence_is_not_weighed_and_the_answer_says_so(models):
    text = "El ayuntamiento cerró catorce escuelas."
    evidence = Evidence((Report(text, "https://www.reuters.com/escuelas"),))
    judgement = judge(Claim(text), evidence, NEUTRAL, models)
    assert (judgement.verdict, judgement.basis) == (Verdict.UNVERIFIED, Basis.NONE)
    assert judgement.note == FOREIGN


def test_figures_agree_however_a_language_groups_them():
    assert digits("$2,200 or 200,000") == digits("2.200 o 200 mil") == digits("२२०० या 200 000")
    assert digits("40%") != digits("4%")
