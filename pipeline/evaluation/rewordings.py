"""Whether a claim gets its ruling as people word it, from claim finding through to lending."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pipeline.exfake.statements import gist, words
from pipeline.training import checkthat
from pipeline.training.perturbations import Pair
from pipeline.training.rewordings import rewordings, rulings
from pipeline.training.table import Table
from pipeline.types import Claim, FactCheck, Judgement, Relation, Verdict

Answer = Callable[[Sequence[FactCheck], Sequence[Claim]], list[Judgement]]
"""Indexes some checks, and answers each message from that index as the bot does."""

_KINDS = {
    "same": "Chat wording gets its ruling",
    "denies": "Denial gets the opposite",
    "foreign": "Another language gets its ruling",
    "other": "Near miss borrows the ruling",
}


def reworded(data: Path, answer: Answer, split: str = "dev") -> Table:
    checks, cases = rulings(data), rewordings(data, split)
    answers = answer(checks, [Claim(case.claim, date=case.check.published) for case in cases])
    judged = list(zip(cases, answers, strict=True))
    counted = {
        name: [_lent(case, judgement) for case, judgement in judged if case.kind == kind]
        for kind, name in _KINDS.items()
    }
    counted["Backwards, of the rulings applied"] = [
        _is_backwards(case, judgement)
        for case, judgement in judged
        if judgement.ruling and case.relation is not Relation.RELATED
    ]
    return Table(
        f"Model-written {split} rewordings, in an index of {len(checks):,} rulings",
        ["Measure", "Cases", "Share"],
        [[name, f"{sum(hits)} of {len(hits)}", _share(hits)] for name, hits in counted.items()],
        "Every denial counts, even that of a Half True or Mostly False statement, which gets none.",
    )


def across_languages(data: Path, answer: Answer) -> Table:
    pairs = checkthat.cross_language(data)
    checks = [*rulings(data), *(check for _, _, check in pairs)]
    answers = answer(checks, [Claim(post) for _, post, _ in pairs])
    outcomes: dict[str, list[list[bool]]] = {}
    for (kind, _, check), judgement in zip(pairs, answers, strict=True):
        own = [match.check.url == check.url for match in judgement.matches]
        ruled = judgement.ruling
        right = bool(ruled and own[0] and ruled.relation is Relation.SAME)
        outcomes.setdefault(kind, []).append([any(own[:1]), right, bool(ruled) and not right])
    return Table(
        f"Real posts of SemEval-2025 task 7, in an index of {len(checks):,} rulings",
        ["Post and check", "Cases", "Listed first", "Ruled by it", "Ruled otherwise"],
        [
            [kind, str(len(rows)), *map(_share, zip(*rows, strict=True))]
            for kind, rows in outcomes.items()
        ],
    )


def _share(hits: Sequence[bool]) -> float:
    return sum(hits) / (len(hits) or 1)


def _lent(case: Pair, judgement: Judgement) -> bool:
    """The right way round, or for a near miss either way."""
    ruled = judgement.ruling
    if not ruled or not _is_own(case, ruled.check):
        return False
    return case.relation in (ruled.relation, Relation.RELATED)


def _is_backwards(case: Pair, judgement: Judgement) -> bool:
    """Its own ruling the wrong way round, or any ruling that swaps true and false."""
    ruled, rating = judgement.ruling, case.check.rating
    if ruled and _is_own(case, ruled.check) and ruled.relation is not case.relation:
        return True
    verdicts = {judgement.verdict, rating and rating.verdict}
    if case.relation is Relation.SAME:
        return verdicts == {Verdict.TRUE, Verdict.FALSE}
    return verdicts in ({Verdict.TRUE}, {Verdict.FALSE})


def _is_own(case: Pair, check: FactCheck) -> bool:
    return words(gist(check.statement)) == words(gist(case.check.statement))
