"""The evidence judge as shipped: claim finding, then `judge`, with no fact-check to match."""

import datetime as dt
from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from tqdm import tqdm

from pipeline.claims.finder import find_claims
from pipeline.judge import judge
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.text.words import content_words
from pipeline.training import checkthat, metrics
from pipeline.training.corpora import Example, averitec, batch_rows
from pipeline.training.metrics import Codes, coded, with_interval
from pipeline.training.replay import Lookups
from pipeline.training.table import Table
from pipeline.types import NEUTRAL, Claim, Evidence, Judgement, Rating


@dataclass(frozen=True, slots=True)
class Results:
    examples: list[Example]
    judgements: list[Judgement]

    def __add__(self, other: "Results") -> "Results":
        return Results(self.examples + other.examples, self.judgements + other.judgements)

    @property
    def gold(self) -> Codes:
        return coded([example.verdict for example in self.examples])

    @property
    def verdicts(self) -> Codes:
        return coded([judgement.verdict for judgement in self.judgements])

    @property
    def guesses(self) -> Codes:
        return coded([judgement.probabilities.best for judgement in self.judgements])

    @property
    def probabilities(self) -> Floats:
        return np.array([astuple(j.probabilities)[::-1] for j in self.judgements], np.float32)


def answer(example: Example, models: Models, legitimacy: float = NEUTRAL) -> Judgement:
    claim = main_claim(example.claim, models)
    if isinstance(claim, Judgement):
        return claim
    return judge(claim, Evidence(example.reports), legitimacy, models)


def main_claim(said: Claim, models: Models) -> Claim | Judgement:
    """The claim as the bot would judge it, or the answer where it finds none."""
    found = find_claims(said.text, "", models)
    if not found.claims:
        return Judgement(said.text, found.verdict)
    return Claim(found.claims[0].text, said.speaker, said.date or dt.datetime.now(dt.UTC).date())


def run(examples: list[Example], name: str, models: Models) -> Results:
    return Results(examples, [answer(e, models) for e in tqdm(examples, name, disable=None)])


def multifc(data: Path, models: Models) -> tuple[Results, Results]:
    snopes, politifact = (
        run(batch_rows(data / f"multifc/{name}-dev.jsonl"), name, models)
        for name in ("snopes", "politifact")
    )
    return snopes, politifact


def with_histories(results: Results, data: Path, models: Models, lookups: Lookups) -> Results:
    """The same claims, with each speaker's legitimacy from rulings on other, earlier statements."""
    examples = results.examples
    own = {content_words(example.claim.text) for example in examples}
    rulings = [
        c for c in checkthat.politifact(data).values() if content_words(c.statement) not in own
    ]
    claims = [example.claim for example in examples]
    eve = [
        (c.speaker or "", (c.date or dt.date(2000, 1, 2)) - dt.timedelta(1), None) for c in claims
    ]
    pairs = zip(examples, lookups.legitimacy(rulings, eve), strict=True)
    return Results(examples, [answer(example, models, score) for example, score in pairs])


def headline(snopes: Results, politifact: Results, informed: Results | None) -> Table:
    both = snopes + politifact
    shipped = {
        "Both sets: claims that get a verdict": metrics.answered,
        "… of those, exactly right": metrics.right,
        "… of those, true and false swapped": metrics.swapped,
        "True claims called false": metrics.true_called_false,
        "True claims called true": metrics.true_called_true,
    }
    rows = [
        [
            f"{name} dev: macro-F1 of the best guess",
            with_interval(metrics.macro_f1, r.gold, r.guesses),
        ]
        for name, r in (
            ("Snopes", snopes),
            ("PolitiFact", politifact),
            ("With speakers' earlier rulings, PolitiFact", informed),
        )
        if r
    ]
    rows += [[name, with_interval(m, both.gold, both.verdicts)] for name, m in shipped.items()]
    rows += [
        [
            "Expected calibration error",
            with_interval(metrics.calibration_error, both.gold, both.probabilities),
        ],
        ["Discrepancy (0–5)", with_interval(metrics.discrepancy, both.gold, both.guesses)],
        ["Six-way: within one step of the ruling", _near_misses(both)],
    ]
    return Table(f"MultiFC ({len(both.gold)} claims)", ["Measure", "Result (95% interval)"], rows)


def _near_misses(results: Results) -> str:
    steps = list(Rating)
    pairs = [
        (steps.index(e.rating), steps.index(j.rating))
        for e, j in zip(results.examples, results.judgements, strict=True)
        if e.rating and j.rating
    ]
    return with_interval(lambda a, b: (abs(a - b) <= 1).mean(), *np.array(pairs).T)


def other_sets(data: Path, models: Models) -> Table:
    answers = run(averitec(data / "averitec/dev.json"), "averitec", models)
    rawfc = run(batch_rows(data / "rawfc/test-sample-sentences.jsonl"), "rawfc", models)
    rows: list[list[str | float]] = []
    for name, r in (("AVeriTeC dev", answers), ("RAWFC test sample", rawfc)):
        measures = [
            (metrics.accuracy, r.guesses),
            (metrics.macro_f1, r.guesses),
            (metrics.accuracy, r.verdicts),
            (metrics.answered, r.verdicts),
            (metrics.swapped, r.verdicts),
        ]
        rows.append([name, *(with_interval(m, r.gold, column) for m, column in measures)])
    columns = ["Best guess: accuracy", "Macro-F1", "As shipped: accuracy", "Answered", "Swapped"]
    return Table("Other sets", ["Set", *columns], rows)
