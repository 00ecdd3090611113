"""Trains and measures the head that tells a follow-up from a new claim, a question or talk."""

import random
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.metrics import precision_recall_fscore_support

from pipeline.claims.worthiness import meaning
from pipeline.conversation.intents import FILE, decided, intent_of
from pipeline.conversation.types import FOLLOW_UPS, Intent
from pipeline.models import Models
from pipeline.training.corpora import batch_rows
from pipeline.training.heads import fit_head, fold_of, save
from pipeline.training.splits import EXAMPLES
from pipeline.training.table import Table

_CLAIMS = 300
_SPREAD, _STRENGTH = 12, 3
_COPIES = 2
_OPENERS = ("", "", "ok ", "but ", "hmm ", "wait, ", "so ", "and ", "lol ", "bro ", "hey bot, ")
_CLOSERS = ("", "", "?", "??", " lol", " tho", " pls", " then", "!", " 🤔")


def train(out: Path, models: Models) -> Table:
    draw = random.Random(0)
    claims = [text for _, text in _lines("claims.txt")]
    examples = _lines("followups.txt")
    examples += [(Intent.NONE, text) for text in draw.sample(claims, _CLAIMS)]
    labels, texts = zip(*examples, strict=True)
    rows = meaning([*texts, *(_in_chat(text, draw) for text in texts * _COPIES)], models)
    targets = np.array([[label == intent for intent in Intent] for label in labels], np.float32)
    targets *= np.sqrt(targets.sum(0).mean() / targets.sum(0))
    folds = np.array([fold_of(text.lower().rstrip("?!. ")) for text in texts])
    targets, folds = np.tile(targets, (1 + _COPIES, 1)), np.tile(folds, 1 + _COPIES)
    head = fit_head(rows, targets, folds, _STRENGTH, _SPREAD * rows.std(0).clip(1e-3))
    save(head.tensors("intent"), out / FILE)
    guesses = [decided(chances) for chances in softmax(head.unseen[: len(texts)], axis=1)]
    return _scores("Follow-ups, cross-validated", list(labels), guesses)


def measure(data: Path, models: Models) -> Table:
    labels, texts = zip(*_lines("followups-held-out.txt"), strict=True)
    rated = [
        example.claim.text
        for name in ("snopes-dev.jsonl", "politifact-dev.jsonl")
        for example in batch_rows(data / "multifc" / name)
    ]
    lost = sum(intent_of(claim, models) in FOLLOW_UPS for claim in rated)
    return _scores(
        "Follow-ups, held out (model-labelled)",
        list(labels),
        [intent_of(text, models) for text in texts],
        f" Of {len(rated):,} MultiFC dev claims, {lost} were taken for follow-ups.",
    )


def _in_chat(text: str, draw: random.Random) -> str:
    """With the fillers and marks of a chat, so that the head learns to look past them."""
    return draw.choice(_OPENERS) + text.rstrip("?!.") + draw.choice(_CLOSERS)


def _scores(title: str, labels: list[str], guesses: list[Intent], more: str = "") -> Table:
    precision, recall, _, count = precision_recall_fscore_support(
        labels, [guess.value for guess in guesses], labels=[intent.value for intent in Intent]
    )
    pairs = list(zip(labels, guesses, strict=True))
    right = sum(label == guess for label, guess in pairs)
    others = [guess in FOLLOW_UPS for label, guess in pairs if label not in FOLLOW_UPS]
    return Table(
        title,
        ["Intent", "Replies", "Precision", "Recall"],
        [[*row] for row in zip(Intent, map(str, count), precision, recall, strict=True)],
        f"{right} of {len(pairs)} are right. Of {len(others)} that are no follow-up, "
        f"{sum(others)} were taken for one.{more}",
    )


def _lines(name: str) -> list[tuple[str, str]]:
    lines = (EXAMPLES / name).read_text(encoding="utf-8").splitlines()
    return [(label, text) for label, text in (line.split("\t") for line in lines)]
