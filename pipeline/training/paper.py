"""L-Defense by its own recipe: both RoBERTa encoders fine-tuned as in Table 7. It wants a GPU.

The result is for comparison with the paper. It is far too large to ship, and the bot does not
load it. Each stage is saved when it ends, and a saved stage is not repeated.
"""

import json
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_model, save_model
from sklearn.metrics import precision_recall_fscore_support
from torch import Tensor, nn
from tqdm import tqdm
from transformers import (
    AutoModel,
    AutoModelForSequenceClassification,
    AutoTokenizer,
    get_linear_schedule_with_warmup,
)

from pipeline.defense.extractor import Extraction, Extractor, extraction_loss
from pipeline.defense.writers import Brief
from pipeline.models.loading import device
from pipeline.training.corpora import Example
from pipeline.training.table import Table
from pipeline.types import CLASSES, Line, Rating, Verdict

TOP_K = 10
_DEVICE = device()


@dataclass(frozen=True, slots=True)
class Recipe:
    gamma: float
    defence_batch: int
    six_way: bool
    epochs: int = 5
    extractor_batch: int = 2
    extractor_rate: float = 1e-5
    defence_rate: float = 5e-6
    extractor_model: str = "FacebookAI/roberta-base"
    defence_model: str = "FacebookAI/roberta-large"


RECIPES = {
    "rawfc": Recipe(gamma=0.9, defence_batch=8, six_way=False),
    "liar-raw": Recipe(gamma=0.5, defence_batch=32, six_way=True),
}


class _Reader(nn.Module):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(name)
        self.encoder = AutoModel.from_pretrained(name)
        self.extractor = Extractor(self.encoder.config.hidden_size)

    def forward(self, example: Example) -> Extraction:
        texts = [example.claim.text, *_sentences(example)]
        states = self.encoder(**_tokens(self.tokenizer, texts, 128)).last_hidden_state[:, 0]
        found = states[None, 1:]
        real = torch.ones(found.shape[:2], dtype=torch.bool, device=_DEVICE)
        extraction: Extraction = self.extractor(states[:1], found, found[..., :0], real)
        return extraction


def reproduce(
    recipe: Recipe,
    train: Sequence[Example],
    test: Sequence[Example],
    write: Callable[[Brief], str],
    out: Path,
    seed: int = 0,
) -> Table:
    torch.manual_seed(seed)
    out.mkdir(parents=True, exist_ok=True)
    reader = _Reader(recipe.extractor_model)

    def extractor_loss(batch: Sequence[Example]) -> Tensor:
        labels = torch.tensor([[CLASSES.index(e.verdict)] for e in batch], device=_DEVICE)
        pairs = zip(batch, labels, strict=True)
        return torch.stack([extraction_loss(reader(e), y, recipe.gamma) for e, y in pairs]).mean()

    stage = recipe.epochs, recipe.extractor_batch, recipe.extractor_rate, seed
    _fit(reader, extractor_loss, train, *stage, out / "extractor.safetensors")
    argued = _rationales(reader, [*train, *test], write, out / "rationales.jsonl")

    classes: Sequence[object] = list(Rating) if recipe.six_way else CLASSES
    tokenizer = AutoTokenizer.from_pretrained(recipe.defence_model)
    defence = AutoModelForSequenceClassification.from_pretrained(
        recipe.defence_model, num_labels=len(classes), ignore_mismatched_sizes=True
    )

    def label(example: Example) -> int:
        return classes.index(example.rating if recipe.six_way else example.verdict)

    def logits(batch: Sequence[Example]) -> Any:
        texts = [tokenizer.sep_token.join([e.claim.text, *argued[e.id]]) for e in batch]
        return defence(**_tokens(tokenizer, texts, 512)).logits

    def defence_loss(batch: Sequence[Example]) -> Tensor:
        labels = torch.tensor([label(example) for example in batch], device=_DEVICE)
        return nn.functional.cross_entropy(logits(batch), labels)

    stage = recipe.epochs, recipe.defence_batch, recipe.defence_rate, seed
    _fit(defence, defence_loss, train, *stage, out / "defence.safetensors")
    with torch.no_grad():
        guesses = [int(logits([example]).argmax()) for example in test]
    scores = precision_recall_fscore_support(
        [label(example) for example in test], guesses, average="macro", zero_division=0
    )
    row = [len(train), len(test), *map(float, scores[:3])]
    return Table("L-Defense, the paper's recipe", ["Train", "Test", "P", "R", "Macro-F1"], [row])


def _sentences(example: Example) -> list[str]:
    return [s for report in example.reports for s in report.text.splitlines() if s.strip()] or [""]


def _tokens(tokenizer: Any, texts: list[str], longest: int) -> Any:
    options = {"padding": True, "truncation": True, "max_length": longest, "return_tensors": "pt"}
    return tokenizer(texts, **options).to(_DEVICE)


def _fit(
    model: nn.Module,
    loss: Callable[[Sequence[Example]], Tensor],
    examples: Sequence[Example],
    epochs: int,
    size: int,
    rate: float,
    seed: int,
    saved: Path,
) -> None:
    """Adam, 10% warm-up and linear decay (Appendix C.1)."""
    model.to(_DEVICE)
    if saved.exists():
        load_model(model, saved)
    else:
        rng = random.Random(seed)
        orders = [rng.sample(examples, len(examples)) for _ in range(epochs)]
        batches = [order[i : i + size] for order in orders for i in range(0, len(order), size)]
        optimiser = torch.optim.Adam(model.parameters(), rate)
        schedule = get_linear_schedule_with_warmup(optimiser, len(batches) // 10, len(batches))
        model.train()
        for batch in tqdm(batches, saved.stem, disable=None):
            loss(batch).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
        save_model(model, str(saved))
    model.eval()


@torch.no_grad()
def _rationales(
    reader: _Reader, examples: Sequence[Example], write: Callable[[Brief], str], saved: Path
) -> dict[str, list[str]]:
    saved.touch()
    argued = dict(map(json.loads, saved.read_text(encoding="utf-8").splitlines()))
    with saved.open("a", encoding="utf-8", buffering=1) as log:
        for example in tqdm([e for e in examples if e.id not in argued], "sides", disable=None):
            sentences = _sentences(example)
            ranked = reader(example).ranking[0].argsort(0, descending=True)[:TOP_K].T.tolist()
            argued[example.id] = [
                write(Brief(example.claim.text, side, tuple(Line(sentences[i]) for i in best)))
                for side, best in zip((Verdict.FALSE, Verdict.TRUE), ranked, strict=True)
            ]
            print(json.dumps([example.id, argued[example.id]]), file=log)
    return argued
