"""Trains the check-worthiness classifier, and counts the lexicon that claim finding reads."""

import csv
import random
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import save_file
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from pipeline.claims.worthiness import BUCKETS, FILE, cues, meaning
from pipeline.models import Models
from pipeline.text.plain import plain
from pipeline.training import lexicon, splits
from pipeline.training.corpora import Example, batch_rows
from pipeline.training.splits import EXAMPLES, Use

_HEADS = (
    {"debate": 1.0, "rated": 0.3, "chat": 1.0, "pattern": 0.3, "plain": 0.0},
    {"debate": 0.1, "rated": 0.3, "chat": 4.0, "pattern": 1.0, "plain": 0.5},
)
"""Each source's weight for `worth`, then for `checkable`, which must not learn from ClaimBuster
that a small fact is no claim."""
_SNOPES_CLAIMS = 1_500
_STRENGTH, _CUE_SCALE = 1.5, 1.5
_SUBJECTS = (
    "Oat milk", "Blue cheese", "Instant coffee", "This cereal", "Ham on toast", "The new vaccine",
    "The school canteen", "The city's tram", "Dunmore's stadium", "The county hospital",
    "The town council", "The governor", "Senator Ortiz", "The prime minister", "Elon Musk",
    "Spotify", "The new iPhone", "This app", "Disneyland", "Walmart", "The tax plan", "Measure 9",
    "The police department", "Harvard", "The Olympic pool", "Bottled water", "The BBC",
)  # fmt: skip
_SUBJECTS_EACH = 4


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    claim: bool
    source: str
    fold: int
    """Fold 0 of five is held out. It goes by the text, so repeats fall on one side."""


def debates(data: Path) -> list[Labelled]:
    with (data / "claimbuster" / "sentences.csv").open(encoding="utf-8", newline="") as file:
        rows = [(plain(row["text"]), row["label"] == "1") for row in csv.DictReader(file)]
    return [Labelled(text, claim, "debate", _fold(text)) for text, claim in rows]


def chat() -> list[Labelled]:
    rows = []
    for name, claim in (("chat_claims.txt", True), ("chat_talk.txt", False)):
        for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines():
            if line.startswith("{}"):
                subjects = random.Random(line).sample(_SUBJECTS, _SUBJECTS_EACH)
                rows += [Labelled(line.format(s), claim, "pattern", _fold(line)) for s in subjects]
            elif not line.startswith("#"):
                rows.append(Labelled(line, claim, "chat", _fold(line)))
    return rows


def written() -> list[str]:
    """The model-written statements that are meant seriously."""
    kinds = (EXAMPLES / "claims.txt").read_text(encoding="utf-8").splitlines()
    found = [line.partition("\t")[2] for line in kinds if not line.startswith("joke")]
    found += [row["claim"] for use in (Use.READER, Use.CLASSIFIER) for row in splits.written(use)]
    return found + (EXAMPLES / "statements.txt").read_text(encoding="utf-8").splitlines()


def plain_facts(data: Path) -> list[Labelled]:
    """Statements with no figure, name or stir in them, which politics and rumours lack."""
    texts = (EXAMPLES / "statements.txt").read_text(encoding="utf-8").splitlines()
    for name in ("fm2", "factcheck-bench", "climate-fever"):
        texts += [plain(row["claim"]) for row in splits.everyday(data, name, Use.READER)]
    return [Labelled(text, True, "plain", _fold(text)) for text in texts]


def plain_talk() -> list[Labelled]:
    """Opinions that are as short and bare as those facts."""
    texts = (EXAMPLES / "talk.txt").read_text(encoding="utf-8").splitlines()
    return [Labelled(text, False, "chat", _fold(text)) for text in texts]


def rated(examples: Sequence[Example]) -> list[Labelled]:
    """What fact-checkers chose to check, less Snopes' entries that are titles or questions."""
    texts = (plain(example.claim.text) for example in examples)
    return [Labelled(t, True, "rated", _fold(t)) for t in texts if t.endswith((".", '"'))]


def train(data: Path, out: Path, models: Models) -> None:
    snopes = batch_rows(data / "multifc" / "snopes-train.jsonl")
    politifact = batch_rows(data / "multifc" / "politifact-train.jsonl")
    out.mkdir(parents=True, exist_ok=True)
    snippets = {report.text for example in snopes + politifact for report in example.reports}
    lexicon.count(sorted(snippets)).save(out)
    rows = [row for row in debates(data) + chat() if row.fold]
    rows += plain_facts(data) + plain_talk()
    save_file(fit(rows + rated(snopes[:_SNOPES_CLAIMS] + politifact), models), out / FILE)


def fit(rows: Sequence[Labelled], models: Models) -> dict[str, NDArray[np.float32]]:
    labels = [row.claim for row in rows]
    heads = [(labels, [weights[row.source] for row in rows]) for weights in _HEADS]
    return fit_heads([row.text for row in rows], heads, models)


def fit_heads(
    texts: Sequence[str],
    targets: Sequence[tuple[Sequence[bool], Sequence[float]]],
    models: Models,
    strength: float = _STRENGTH,
) -> dict[str, NDArray[np.float32]]:
    """A logistic regression for each set of labels and weights, with the scaling folded in."""
    dense = meaning(texts, models)
    centre, spread = dense.mean(axis=0), dense.std(axis=0) * 20 + 1e-3
    found = [cues(text) for text in texts]
    sizes = np.array([len(buckets) for buckets in found])
    wording = sparse.csr_matrix(
        (np.repeat(_CUE_SCALE / sizes**0.5, sizes), np.concatenate(found), [0, *sizes.cumsum()]),
        shape=(len(texts), BUCKETS),
    )
    features = sparse.hstack([sparse.csr_matrix((dense - centre) / spread), wording], "csr")
    heads = [
        LogisticRegression(C=strength, max_iter=300).fit(features, labels, weights)
        for labels, weights in targets
    ]
    of_dense, of_cues = np.split(np.vstack([head.coef_ for head in heads]).T, [len(centre)])
    of_dense = of_dense / spread[:, None]
    bias = np.concatenate([head.intercept_ for head in heads]) - centre @ of_dense
    tensors = {"meaning": of_dense, "cues": of_cues * _CUE_SCALE, "bias": bias}
    return {name: np.ascontiguousarray(array, np.float32) for name, array in tensors.items()}


def _fold(text: str) -> int:
    return zlib.crc32(text.encode()) % 5
