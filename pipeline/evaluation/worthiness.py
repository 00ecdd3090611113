"""How well claims are told from talk, on sentences that training never saw."""

from operator import itemgetter
from pathlib import Path

from sklearn.metrics import f1_score

from pipeline.claims.finder import find_claims
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, assess
from pipeline.models import Models
from pipeline.training.corpora import batch_rows
from pipeline.training.splits import EVERYDAY, Use, everyday
from pipeline.training.table import Table
from pipeline.training.worthiness import chat, debates


def measure(data: Path, models: Models) -> Table:
    debate = [row for row in debates(data) if not row.fold]
    lines = [row for row in chat() if not row.fold and row.source == "chat"]
    sets = {
        "MultiFC dev claims that count": [
            example.claim.text
            for name in ("snopes-dev.jsonl", "politifact-dev.jsonl")
            for example in batch_rows(data / "multifc" / name)
        ],
        "Held-out everyday claims that count": [
            row["claim"] for name in EVERYDAY for row in everyday(data, name, Use.HELD_OUT)
        ],
        "Chat claims that count (model-labelled)": [row.text for row in lines if row.claim],
        "Chat talk that counts (model-labelled)": [row.text for row in lines if not row.claim],
    }

    def decisions(texts: list[str]) -> list[list[bool]]:
        picked = (assess(texts, models).worth >= WORTH_CHECKING).tolist()
        return [picked, [bool(find_claims(text, "", models).claims) for text in texts]]

    labels = [row.claim for row in debate]
    scores = [float(f1_score(labels, said)) for said in decisions([row.text for row in debate])]
    rows: list[list[str | float]] = [["ClaimBuster held-out fifth, F1", str(len(debate)), *scores]]
    for name, texts in filter(itemgetter(1), sets.items()):
        rows.append([name, str(len(texts)), *(sum(d) / len(d) for d in decisions(texts))])
    return Table(
        "Finding claims",
        ["Measure", "Sentences", "Picked from a long text", "Asked about directly"],
        rows,
        f"Picked: `worth` is at least {WORTH_CHECKING}. Asked about: `find_claims` returns a "
        f"claim, which takes `checkable` of at least {CHECKABLE} and no unexplained pronoun.",
    )
