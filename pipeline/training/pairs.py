"""The verifier's training examples: a claim, a candidate, and how the two stand."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pipeline.claims.finder import find_claims
from pipeline.claims.language import in_another_language
from pipeline.exfake import foreign
from pipeline.exfake.candidates import Candidate, compared, measured, ranked
from pipeline.exfake.statements import gist, words
from pipeline.exfake.verifier import worth_reading
from pipeline.exfake.weights import Weights
from pipeline.models import Models, Stance
from pipeline.training import checkthat, perturbations
from pipeline.training.checkthat import Search
from pipeline.training.perturbations import Pair
from pipeline.training.rewordings import KINDS, rewordings, written
from pipeline.types import FactCheck, Relation

DUPLICATE = 0.9
"""The cosine from which two rated statements count as one."""
_UNIT = 32
_PLAIN = {*KINDS, "mirrored"}
_ENGLISH = 640


@dataclass(frozen=True, slots=True)
class Example:
    claim: str
    candidate: Candidate
    relation: Relation
    kind: str
    weight: float = 1.0


def is_held_out(check: FactCheck) -> bool:
    """A fifth of PolitiFact's statements is never perturbed for training."""
    return zlib.crc32(" ".join(words(check.statement)).encode()) % 5 == 0


def without_answers(
    checks: Sequence[FactCheck], answers: Sequence[FactCheck], models: Models
) -> list[FactCheck]:
    """The checks that are neither one of the answers nor a duplicate of one."""
    ours, theirs = (models.embed([gist(c.statement) for c in side]) for side in (checks, answers))
    likeness = (ours @ theirs.T).max(axis=1, initial=0)
    return [check for check, cosine in zip(checks, likeness, strict=True) if cosine < DUPLICATE]


def in_english(data: Path, trained: Weights, models: Models, search: Search) -> list[Example]:
    seen = [c for c in checkthat.politifact(data).values() if c.rating and not is_held_out(c)]
    pairs = [
        replace(case, claim=as_found(case.claim, models))
        for case in (*rewordings(data, "train"), *written())
        if case.kind != "foreign" and not in_another_language(case.claim, models)
    ]
    # Most edits make a near miss, so without more repeats a close wording would be taken for one.
    edits = perturbations.from_statements(seen, _UNIT, seed=0)
    repeats = perturbations.from_statements(seen, 2 * _UNIT, seed=0)
    pairs += [pair for pair in edits if pair.relation is not Relation.SAME]
    pairs += [pair for pair in repeats if pair.relation is Relation.SAME]
    kept = [
        (pair, candidate)
        for pair in pairs
        for candidate in compared(gist(pair.claim), [pair.check], trained.rarity)
    ]
    candidates = measured([(gist(pair.claim), candidate) for pair, candidate in kept], models)
    return _examples(kept, candidates) + _from_tweets(data, trained, models, search)


def _examples(
    kept: Sequence[tuple[Pair, Candidate]], candidates: Sequence[Candidate]
) -> list[Example]:
    """Those that would be read. The written and edited ones are few and hard, and count twice."""
    return [
        Example(gist(pair.claim), c, pair.relation, pair.kind, 1 if pair.kind in _PLAIN else 2)
        for (pair, _), c in zip(kept, candidates, strict=True)
        if not (c.verbatim or c.contrast.other_figure)
    ]


def as_found(text: str, models: Models) -> str:
    """What the bot would look up."""
    found = find_claims(text, "", models)
    return found.claims[0].text if found.claims else found.cleaned


def _from_tweets(data: Path, trained: Weights, models: Models, search: Search) -> list[Example]:
    """Each one's answer, and whatever the verifier would be shown if the index lacked that."""
    queries = checkthat.tweets(data, "train")
    texts = [gist(find_claims(query.text, "", models).cleaned) for query in queries]
    retrieved = search(list(checkthat.snopes(data).values()), [(text, None) for text in texts])
    examples = []
    for query, text, checks in zip(queries, texts, retrieved, strict=True):
        answers = [check for check in checks if check.url in query.answers]
        examples += [
            Example(text, candidate, Relation.SAME, "tweet")
            for candidate in worth_reading(ranked(text, checks, trained, models))
            if candidate.check in answers and not _debunks(text, candidate, models)
        ]
        others = without_answers(checks, answers, models)
        examples += [
            Example(text, candidate, Relation.RELATED, "unanswered tweet")
            for candidate in worth_reading(ranked(text, others, trained, models))
        ]
    return examples


def _debunks(text: str, candidate: Candidate, models: Models) -> bool:
    """The data set pairs a check with the tweets that refute it too."""
    stances = models.compare([(text, candidate.statement)]).probabilities[0]
    return bool(stances[Stance.REFUTES] > 0.5)


def across_languages(data: Path, trained: Weights, models: Models) -> list[Example]:
    """The data set has no foreign denial or near miss, so each foreign claim also meets the
    English ones as if they had been rated. Some English pairs help: the model is multilingual."""
    cases = [*rewordings(data, "train"), *written()]
    translated = {case.check.url: case.claim for case in cases if case.kind == "foreign"}
    pairs = [case for case in cases if in_another_language(case.claim, models)]
    pairs += [
        replace(case, claim=claim, check=replace(case.check, statement=case.claim), kind="mirrored")
        for case in cases
        if case.kind != "foreign" and (claim := translated.get(case.check.url))
    ]
    pairs += [case for case in cases[:_ENGLISH] if case not in pairs]
    kept = [
        (pair, candidate)
        for pair in pairs
        for candidate in compared(gist(pair.claim), [pair.check], trained.rarity)
    ]
    candidates = foreign.measured([(gist(pair.claim), c) for pair, c in kept], models)
    return _examples(kept, candidates)
