"""Tunes the stance reader. Frozen layers are read once and cached; a stopped run resumes."""

import hashlib
import random
import shutil
from collections.abc import Callable, Sequence
from itertools import accumulate, islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import get_peft_model_state_dict
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from pipeline.models import READER_FILE, Models, Stance, library, plans
from pipeline.models.loading import device, precision
from pipeline.models.plans import FROZEN_LAYERS
from pipeline.models.reader import Frozen, Heads
from pipeline.training.lessons import Lesson, revision

BATCH = 16
RATE = 4e-4
_WARM_UP = 40
_SAVE_EVERY = 50
_ROWS = 64
"""Token counts are padded to a multiple of this, since oneDNN compiles a kernel for each shape."""
_FROM_NLI = [[1, 0, 0], [0.5, 0.5, 0], [0, 0, 1], [0.4, 0.6, 0], [0, 1, 0]]
"""Each stance's starting weights, as a mix of entailment, neutral and contradiction."""
_SOUND_SHARE, _PROOF_SHARE = 0.5, 0.3


class Student(nn.Module):
    """The reader's top layers over packed tokens, which trains faster than padded batches."""

    def __init__(self, model: Any, start: Path | None = None) -> None:
        super().__init__()
        self.heads = Heads()
        self.heads.pool.load_state_dict(model.pooler.dense.state_dict())
        nli = model.classifier.state_dict()
        mix = torch.tensor(_FROM_NLI)
        self.heads.stance.load_state_dict({name: mix @ t.float() for name, t in nli.items()})
        self.distances = library.distances(model.base_model.encoder).to(device())
        self.layers = model.base_model.encoder.layer[FROZEN_LAYERS:].float()
        for module in self.layers.modules():
            if isinstance(module, nn.Linear):
                module.to(precision(False))
        adapted = library.with_adapters(model, start)
        if start:
            self.heads.load(start)
        self.adapters: Callable[[], dict[str, Tensor]] = lambda: get_peft_model_state_dict(adapted)
        self.to(device())

    def forward(self, states: Sequence[Tensor], pieces: Sequence[Tensor]) -> Tensor:
        spans = list(pairwise(accumulate(map(len, states), initial=0)))
        x = torch.cat(list(states)).to(device())
        x = functional.pad(x, (0, 0, 0, -len(x) % _ROWS))
        low = precision(False)
        with torch.autocast(device(), low, enabled=low is not torch.float32):
            for layer in self.layers[:-1]:
                x = _feed(layer, x, self._attended(layer, x, spans))
            starts, last = [start for start, _ in spans], self.layers[-1]
            firsts = _feed(last, x[starts], self._attended(last, x, spans)[starts])
        tokens = [x[start:end].float() for start, end in spans]
        rows: Tensor = self.heads(firsts.float(), tokens, [p.to(device()) for p in pieces])
        return rows

    def tensors(self) -> dict[str, Tensor]:
        heads = {f"heads.{name}": t for name, t in self.heads.state_dict().items()}
        return {name: t.detach().cpu().half() for name, t in (heads | self.adapters()).items()}

    def _attended(self, layer: Any, x: Tensor, spans: list[tuple[int, int]]) -> Tensor:
        """DeBERTa's disentangled attention: content to content, and each to the other's place."""
        inner = layer.attention.self
        lengths = [end - start for start, end in spans]
        longest, middle = -(-max(lengths) // 32) * 32, len(self.distances) // 2
        table = self.distances[middle - longest + 1 : middle + longest]

        def by_head(rows: Tensor) -> Tensor:
            return rows.view(len(rows), inner.num_attention_heads, -1).transpose(0, 1)

        by_key, by_query = by_head(inner.key_proj(table)), by_head(inner.query_proj(table.flip(0)))
        sizes = [*lengths, len(x) - sum(lengths)]
        sides = (inner.query_proj, inner.key_proj, inner.value_proj)
        queries, keys, values = (by_head(side(x)).split(sizes, dim=1) for side in sides)
        attended = []
        for query, key, value, n in zip(queries, keys, values, lengths, strict=False):
            near = slice(longest - n, longest + n - 1)
            scores = query @ key.mT + _by_distance(query @ by_key[:, near].mT)
            scores = scores + _by_distance(key @ by_query[:, near].mT).mT
            attended.append((scores * (3 * query.shape[2]) ** -0.5).softmax(2) @ value)
        return torch.cat([*attended, values[-1]], dim=1).transpose(0, 1).flatten(1)


def _by_distance(products: Tensor) -> Tensor:
    """From a column for each distance j - i to a column for each position j."""
    heads, n, span = products.shape
    flat = products.flatten(1)[:, n - 1 : n - 1 + n * (span - 1)]
    return flat.view(heads, n, span - 1)[:, :, :n]


def _feed(layer: Any, x: Tensor, attended: Tensor) -> Tensor:
    x = layer.attention.output.LayerNorm(x + layer.attention.output.dense(attended))
    out: Tensor = layer.output.LayerNorm(x + layer.output.dense(layer.intermediate(x)))
    return out


def train(lessons: Sequence[Lesson], models: Models, out: Path, seed: int = 0) -> None:
    """One pass over all the lessons, then one over the kinds that are too rare to learn in one.

    Each stays in `out`, so that a run which is stopped at a later step does not repeat it.
    """
    start = None
    for number, taught in enumerate((lessons, revision(lessons, seed)), 1):
        tuning = out / f"reader-pass-{number}-{seed}-{_digest(lessons)}"
        if not tuning.exists():
            tune(taught, models, tuning, seed, start)
        start = tuning
    shutil.copy(tuning, out / READER_FILE)


def _digest(lessons: Sequence[Lesson]) -> str:
    return hashlib.sha256(ascii(lessons).encode()).hexdigest()[:12]


def tune(
    lessons: Sequence[Lesson], models: Models, out: Path, seed: int = 0, start: Path | None = None
) -> None:
    """One pass, from the weights in `start` if given. `models` should keep a cache on disk."""
    order = random.Random(seed).sample(list(lessons), len(lessons))
    batches = [order[start : start + BATCH] for start in range(0, len(order), BATCH)]
    frozen = Frozen(models.frozen_states)
    torch.manual_seed(seed)
    student = Student(library.planned(plans.reader(None)[1])[1], start)
    tuned = {name: p for name, p in student.named_parameters() if p.requires_grad}
    # The pooler is already trained, and would be undone at the adapters' rate.
    groups = [
        {"params": [p], "lr": RATE / 10 if "pool" in name else RATE} for name, p in tuned.items()
    ]
    optimiser = torch.optim.AdamW(groups)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    checkpoint = out.with_name(f"checkpoint-{_digest(order)}.pt")
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        student.load_state_dict(saved["weights"], strict=False)
        optimiser.load_state_dict(saved["optimiser"])
        schedule.load_state_dict(saved["schedule"])
    done = schedule.last_epoch
    bar = tqdm(islice(batches, done, None), "reader", len(batches), initial=done, mininterval=5)
    right: list[float] = []
    for batch in bar:
        pairs = [lesson.pair for lesson in batch]
        rows = student(list(map(torch.tensor, frozen(pairs))), frozen.pieces(pairs)).cpu()
        loss(rows, batch).backward()
        nn.utils.clip_grad_norm_(tuned.values(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        guesses = rows[:, : len(Stance)].argmax(1).tolist()
        right += (guess == lesson.stance for guess, lesson in zip(guesses, batch, strict=True))
        bar.set_postfix(right=np.mean(right[-800:]), refresh=False)
        if schedule.last_epoch % _SAVE_EVERY == 0:
            state = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
            torch.save(state | {"weights": tuned}, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
    save_file(student.tensors(), out)
    checkpoint.unlink(missing_ok=True)


def loss(rows: Tensor, batch: Sequence[Lesson]) -> Tensor:
    stances, sound, proof = rows[:, : len(Stance)], rows[:, len(Stance)], rows[:, len(Stance) + 1 :]
    gold = torch.tensor([lesson.stance for lesson in batch])
    total = functional.cross_entropy(stances, gold, reduction="sum", label_smoothing=0.02)
    for index, lesson in enumerate(batch):
        if lesson.sound is not None:
            total = total + _SOUND_SHARE * functional.softplus(
                sound[index] * (1 - 2 * lesson.sound)
            )
        if lesson.proof:
            total = total - _PROOF_SHARE * (proof[index, list(lesson.proof)].sum() + 1e-6).log()
    return total / len(batch)
