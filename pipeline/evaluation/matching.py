"""How well claims are matched to fact-checks, beside the paper's rule: a cosine of 0.6."""

import random
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

from pipeline.claims.finder import find_claims
from pipeline.exfake.statements import gist, words
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.training import checkthat, perturbations
from pipeline.training.checkthat import Query, Search
from pipeline.training.pairs import DUPLICATE, is_held_out, without_answers
from pipeline.training.perturbations import Pair
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Claim, Evidence, FactCheck, Judgement, Match, Relation

PAPER = "Paper's rule"
PAPER_COSINE = 0.6
"""The paper's 0.8, which is on a scale from 0 to 1."""
_UNIT = 15
_VERBATIM = 300


def tables(data: Path, models: Models, search: Search) -> list[Table]:
    return [
        tweets(data, models, search),
        later_tweets(data, models, search),
        edits(data, models, search),
    ]


def tweets(data: Path, models: Models, search: Search, split: str = "dev") -> Table:
    checks = list(checkthat.snopes(data).values())
    return _tweets(f"2020 {split}", checkthat.tweets(data, split), checks, models, search)


def later_tweets(data: Path, models: Models, search: Search) -> Table:
    return _tweets("2022", *checkthat.later_tweets(data), models, search)


def _tweets(
    name: str, queries: Sequence[Query], checks: Sequence[FactCheck], models: Models, search: Search
) -> Table:
    by_url = {check.url: check for check in checks}
    answers = [[by_url[url] for url in sorted(query.answers)] for query in queries]
    found = [find_claims(query.text, "", models) for query in queries]
    whole = [f.cleaned for f in found]
    main = [f.claims[0].text if f.claims else f.cleaned for f in found]
    retrieved = search(checks, [(text, None) for text in (*whole, *main)])
    vectors = models.embed([gist(check.statement) for check in checks])

    def by_paper(text: str) -> list[Match]:
        cosines = vectors @ models.embed([text])[0]
        return [
            Match(checks[i], Relation.SAME if same else Relation.RELATED, cosines[i], same)
            for i in (-cosines).argsort(kind="stable")[:10]
            for same in [bool(cosines[i] >= PAPER_COSINE)]
        ]

    def row(name: str, texts: list[str], near: list[tuple[FactCheck, ...]]) -> list[str | float]:
        full, lacking = [], []
        for text, some, right in zip(texts, near, answers, strict=True):
            full.append(_judged(text, some, models).matches)
            lacking.append(_judged(text, without_answers(some, right, models), models).matches)
        return [name, *_figures(queries, answers, full, lacking, models)]

    literal = [by_paper(query.text) for query in queries]
    lacking = [
        [m for m in matches if without_answers([m.check], right, models)]
        for matches, right in zip(literal, answers, strict=True)
    ]
    return Table(
        f"Matching {len(queries)} CheckThat! {name} tweets to {len(checks):,} claims",
        ["Matcher", "MAP@5", "Same claim: right", "Same claim: covered", "Ruled, answer removed"],
        [
            ["Target", "≥ 0.88", "≥ 0.95", "≥ 0.60", "≤ 0.05"],
            row("Claimcourt, the whole post", whole, retrieved[: len(whole)]),
            row("Claimcourt, its main claim only", main, retrieved[len(whole) :]),
            [PAPER, *_figures(queries, answers, [m[:5] for m in literal], lacking, models)],
        ],
        f"A duplicate is a claim within cosine {DUPLICATE} of the answer. It counts as right for "
        '"same claim" and is removed with the answer; MAP@5 credits only the listed answer.',
    )


def _figures(
    queries: Sequence[Query],
    answers: Sequence[Sequence[FactCheck]],
    full: Sequence[Sequence[Match]],
    lacking: Sequence[Sequence[Match]],
    models: Models,
) -> list[float]:
    right = [
        [
            not without_answers([m.check], wanted, models)
            for m in matches
            if m.relation is Relation.SAME
        ]
        for matches, wanted in zip(full, answers, strict=True)
    ]
    return [
        fmean(map(_average_precision, queries, full)),
        fmean([is_right for marked in right for is_right in marked] or [0]),
        fmean(map(any, right)),
        fmean(any(m.settles for m in matches) for matches in lacking),
    ]


def _average_precision(query: Query, matches: Sequence[Match]) -> float:
    ranks = [rank for rank, m in enumerate(matches, 1) if m.check.url in query.answers]
    return sum(hits / rank for hits, rank in enumerate(ranks, 1)) / len(query.answers)


def edits(data: Path, models: Models, search: Search) -> Table:
    """Repeats, denials and near misses of statements that training never perturbed."""
    checks = {check.url: check for check in checkthat.politifact(data).values()}
    held_out = [check for check in checks.values() if check.rating and is_held_out(check)]
    pairs = [
        Pair(check.statement, check, Relation.SAME, "word for word")
        for check in random.Random(1).sample(held_out, _VERBATIM)
    ]
    pairs += perturbations.from_statements(held_out, _UNIT, seed=1)
    checks |= {pair.check.url: pair.check for pair in pairs if pair.check.title is None}
    retrieved = search(list(checks.values()), [(pair.claim, None) for pair in pairs])
    outcomes = defaultdict(list)
    for pair, near in zip(pairs, retrieved, strict=True):
        ruled, stated = _judged(pair.claim, near, models).ruling, gist(pair.check.statement)
        own = ruled is not None and words(gist(ruled.check.statement)) == words(stated)
        claim, statement = models.embed([gist(pair.claim), stated])
        outcomes[pair.kind, pair.relation].append(
            (
                own and ruled is not None and ruled.relation is Relation.SAME,
                own and ruled is not None and ruled.relation is Relation.DENIES,
                float(claim @ statement) >= PAPER_COSINE,
            )
        )
    return Table(
        "Edits of held-out PolitiFact statements, among all its rulings",
        ["The statement", "Should be", "Cases", "Got its ruling", "Got the opposite", PAPER],
        [
            [kind, relation.value, str(len(cases)), *map(fmean, zip(*cases, strict=True))]
            for (kind, relation), cases in outcomes.items()
        ],
        "The edits and their labels are generated. A denial of Half True or Mostly False rightly "
        "gets no ruling. The last column is the share that the paper calls similar.",
    )


def _judged(text: str, checks: Sequence[FactCheck], models: Models) -> Judgement:
    return judge(Claim(text), Evidence(checks=tuple(checks)), NEUTRAL, models)
