"""Trains the check-worthiness classifier, and counts the lexicon that claim finding reads."""

import csv
import zlib
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch
from safetensors.torch import save_file
from torch import nn

from pipeline.claims.worthiness import BUCKETS, FILE, cues
from pipeline.defense.passages import plain
from pipeline.models import DIMENSIONS, Models
from pipeline.training import lexicon
from pipeline.training.corpora import batch_rows

_SNOPES_CLAIMS = 1_500
"""More would teach that whatever is not a debate is a claim."""
_CHAT_WEIGHT = 4.0
_HIDDEN, _EPOCHS, _BATCH = 96, 8, 64


@dataclass(frozen=True, slots=True)
class Labelled:
    text: str
    claim: bool
    weight: float = 1.0

    @property
    def fold(self) -> int:
        """Fold 0 of five is held out. Going by the text keeps a repeated sentence on one side."""
        return zlib.crc32(self.text.encode()) % 5


def debates(data: Path) -> list[Labelled]:
    with (data / "claimbuster" / "sentences.csv").open(encoding="utf-8", newline="") as file:
        return [Labelled(plain(row["text"]), row["label"] == "1") for row in csv.DictReader(file)]


def chat() -> list[Labelled]:
    return [
        Labelled(line, claim, _CHAT_WEIGHT)
        for name, claim in (("chat_claims.txt", True), ("chat_talk.txt", False))
        for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
        if not line.startswith("#")
    ]


def train(data: Path, out: Path, models: Models) -> None:
    snopes = batch_rows(data / "multifc" / "snopes-train.jsonl")
    politifact = batch_rows(data / "multifc" / "politifact-train.jsonl")
    out.mkdir(parents=True, exist_ok=True)
    snippets = {report.text for example in snopes + politifact for report in example.reports}
    lexicon.count(sorted(snippets)).save(out)

    rated = [plain(example.claim.text) for example in snopes[:_SNOPES_CLAIMS] + politifact]
    rows = [row for row in debates(data) + chat() if row.fold]
    # Some of Snopes' entries are page titles or questions, not statements.
    rows += [Labelled(text, True) for text in rated if text.endswith((".", '"'))]
    save_file(fit(rows, models), out / FILE)


def fit(rows: list[Labelled], models: Models) -> dict[str, torch.Tensor]:
    """One hidden layer over the embedding, plus a weight for each cue."""
    torch.manual_seed(0)
    vectors = torch.from_numpy(models.embed([row.text for row in rows]))
    found = [torch.tensor(cues(row.text)) for row in rows]
    labels = torch.tensor([float(row.claim) for row in rows])
    weights = torch.tensor([row.weight for row in rows])
    hidden, output = nn.Linear(DIMENSIONS, _HIDDEN), nn.Linear(_HIDDEN, 1)
    meaning = nn.Sequential(nn.Dropout(0.3), hidden, nn.ReLU(), nn.Dropout(0.3), output)
    wording = nn.EmbeddingBag.from_pretrained(torch.zeros(BUCKETS, 1), freeze=False, mode="sum")
    optimiser = torch.optim.AdamW(
        [{"params": meaning.parameters()}, {"params": wording.parameters(), "lr": 0.03}], lr=2e-3
    )
    steps = _EPOCHS * -(-len(rows) // _BATCH)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1.0, 0.0, steps)
    for _ in range(_EPOCHS):
        for batch in torch.randperm(len(rows)).split(_BATCH):
            bags = [found[index] for index in batch.tolist()]
            sizes = [len(bag) for bag in bags]
            summed = wording(torch.cat(bags), torch.tensor([0, *accumulate(sizes[:-1])]))[:, 0]
            logits = meaning(vectors[batch])[:, 0] + summed / torch.tensor(sizes).sqrt()
            loss = nn.functional.binary_cross_entropy_with_logits(
                logits, labels[batch], weights[batch]
            )
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
    tensors = {
        "hidden": hidden.weight.T,
        "hidden_bias": hidden.bias,
        "output": output.weight[0],
        "bias": output.bias,
        "cues": wording.weight[:, 0],
    }
    return {name: tensor.detach().half().contiguous() for name, tensor in tensors.items()}
