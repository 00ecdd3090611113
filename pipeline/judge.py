"""The one judging function, which the bot, the command line, `eval` and remote workers all call."""

import math
from collections.abc import Sequence
from dataclasses import replace

from pipeline.claims.language import FOREIGN, in_another_language, weighed_language
from pipeline.claims.links import same_page
from pipeline.defense.estimate import Estimate, estimate
from pipeline.exfake.decision import confidence
from pipeline.exfake.entity import Official, weigh_posts
from pipeline.exfake.facts import explained, fact_score, match, ruling
from pipeline.exfake.near import summary
from pipeline.models import Models
from pipeline.types import (
    NEUTRAL,
    Basis,
    Claim,
    Evidence,
    Judgement,
    Match,
    Probabilities,
    Rating,
    Scores,
    Verdict,
)

_DISPUTED = "An official account and the reports disagree."


def judge(claim: Claim, evidence: Evidence, legitimacy: float, models: Models) -> Judgement:
    """Judge a claim by a ruling where one settles it, and otherwise by the evidence.

    The source's `legitimacy` (0-100) moves the confidence, but never the verdict.
    """
    evidence = without_its_source(claim, evidence)
    matches = explained(claim, match(claim, evidence.checks, models), models)
    scores = Scores(fact=fact_score(matches), source=legitimacy)
    opened = Judgement(
        claim.text, Verdict.UNVERIFIED, matches=matches, scores=scores, failed=evidence.failed
    )
    if ruled := ruling(claim, matches, models):
        decided = replace(
            opened,
            verdict=ruled.rating.verdict,
            basis=Basis.FACT_CHECK,
            whats_true=tuple(ruled.whats_true),
            whats_false=tuple(ruled.whats_false),
            sources=1,
            note=_noted(matches, ruled.note),
        )
        sure = decided.ruling.probability if decided.ruling else 1.0
        decided = replace(decided, probabilities=_leaning(decided.verdict, sure))
        return _scored(decided, ruled.rating.band, models)
    foreign = in_another_language(claim.text, models)
    if foreign and not weighed_language(claim.text):
        return _scored(replace(opened, note=_noted(matches, FOREIGN)), (0, 100), models)
    found = estimate(claim.text, evidence.reports, models, claim.date, evidence.preferred)
    official = weigh_posts(claim, () if foreign else evidence.posts, models)
    return by_evidence(opened, found, official, models)


def by_evidence(
    opened: Judgement, found: Estimate, official: Official, models: Models
) -> Judgement:
    """A claim that no ruling settles, decided and scored, whichever reader made the estimate."""
    weighed = _weighed(opened, found, official, models)
    weighed = replace(weighed, note=_noted(opened.matches, weighed.note))
    return _scored(weighed, _band(weighed.verdict), models)


def for_source(judgement: Judgement, legitimacy: float) -> Judgement:
    """An estimate as it stands for another source. It runs no pretrained model."""
    if judgement.basis is Basis.FACT_CHECK or judgement.rating is None:
        return judgement
    scores = replace(judgement.scores, source=legitimacy)
    return _scored(replace(judgement, scores=scores), _band(judgement.verdict), Models())


def _noted(matches: Sequence[Match], note: str | None) -> str | None:
    return " ".join(filter(None, [summary(matches), note])) or None


def without_its_source(claim: Claim, evidence: Evidence) -> Evidence:
    """Without the page or post that made the claim."""
    if not (source := claim.source_url):
        return evidence
    return replace(
        evidence,
        reports=tuple(r for r in evidence.reports if not (r.url and same_page(r.url, source))),
        posts=tuple(p for p in evidence.posts if not (p.url and same_page(p.url, source))),
    )


def _weighed(opened: Judgement, found: Estimate, official: Official, models: Models) -> Judgement:
    """The reports' verdict, which official posts may supply where it is missing, or veto."""
    scores = replace(opened.scores, entity=official.score, evidence=found.score)
    verdict, note = found.verdict, found.note
    probabilities = _tilted(found.probabilities, scores, models)
    if official.verdict and verdict is Verdict.UNVERIFIED:
        verdict, note = official.verdict, None
    elif official.verdict and official.verdict is not verdict:
        verdict, note = Verdict.UNVERIFIED, _DISPUTED
    if verdict not in (Verdict.UNVERIFIED, probabilities.best):
        probabilities = _leaning(verdict, 0.6) if official.verdict else found.probabilities
    sources = found.sources + len({line.source for line in official.lines})
    return replace(
        opened,
        verdict=verdict,
        probabilities=probabilities,
        basis=Basis.EVIDENCE if sources else Basis.NONE,
        whats_true=(*official.whats_true, *found.whats_true),
        whats_false=(*official.whats_false, *found.whats_false),
        scores=scores,
        sources=sources,
        official=tuple(official.lines),
        note=note,
        passages=found.passages,
    )


def _tilted(guess: Probabilities, scores: Scores, models: Models) -> Probabilities:
    """The best guess, moved by the odds that Ex-Decision's other inputs add."""
    with_all, alone = (confidence(s, models) for s in (scores, Scores(evidence=scores.evidence)))
    tilt = math.sqrt(with_all / (100 - with_all) * (100 - alone) / alone)
    weights = guess.true * tilt, guess.half, guess.false / tilt
    return Probabilities(*(weight / sum(weights) for weight in weights))


def _leaning(verdict: Verdict, strength: float) -> Probabilities:
    """`strength` on one verdict, and the doubt spread evenly."""
    rest = (1 - strength) / 3
    return replace(Probabilities(rest, rest, rest), **{verdict.value: strength + rest})


def _band(verdict: Verdict) -> tuple[int, int]:
    bands = [rating.band for rating in Rating if rating.verdict is verdict] or [(0, 100)]
    return bands[0][0], bands[-1][1]


def _scored(judgement: Judgement, band: tuple[int, int], models: Models) -> Judgement:
    """Ex-Decision's confidence, held inside the band of Table I that the verdict allows."""
    overall, unswayed = (
        float(min(max(round(confidence(scores, models)), band[0]), band[1]))
        for scores in (judgement.scores, replace(judgement.scores, source=NEUTRAL))
    )
    rating = None if judgement.verdict is Verdict.UNVERIFIED else Rating.of(overall)
    return replace(judgement, rating=rating, confidence=overall, evidence_confidence=unswayed)
