"""The stance reader: a large NLI model with LoRA adapters on its top layers, and three heads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from peft import LoraConfig, get_peft_model, set_peft_model_state_dict
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModelForSequenceClassification

from pipeline.models import MOST_PIECES, READER, Pair, Stance, packed
from pipeline.models.encoders import MAX_TOKENS, device, fetched, precision, with_tokenizer
from pipeline.models.memo import Floats, Memo

FROZEN_LAYERS = 16
WIDTH = 1024
_BATCH = 16


class Heads(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.pool = nn.Linear(WIDTH, WIDTH)
        self.stance = nn.Linear(WIDTH, len(Stance))
        self.sound = nn.Linear(WIDTH, 1)
        self.manner = nn.Linear(WIDTH, 1, bias=False)
        nn.init.zeros_(self.manner.weight)
        self.proof = nn.Linear(WIDTH, 1)

    def forward(self, firsts: Tensor, tokens: Sequence[Tensor], pieces: Sequence[Tensor]) -> Tensor:
        """Logits of the stances and of soundness, then each piece's chance of being the proof.

        The pooled state follows. `firsts` come from the last layer, `tokens` from the one before.
        """
        pooled = functional.gelu(self.pool(firsts))
        proofs, means = [], []
        for states, piece in zip(tokens, pieces, strict=True):
            means.append(states[piece >= 0].sum(0) / (piece >= 0).sum().clamp(min=1))
            shares = self.proof(states[piece >= 0])[:, 0].softmax(0)
            proofs.append(shares.new_zeros(MOST_PIECES).index_add(0, piece[piece >= 0], shares))
        sound = self.sound(pooled) + self.manner(torch.stack(means))
        return torch.cat([self.stance(pooled), sound, torch.stack(proofs), pooled], dim=1)


def pretrained() -> tuple[Any, Any]:
    tokenizer, model = fetched(with_tokenizer(AutoModelForSequenceClassification), READER)
    return tokenizer, model


def with_adapters(model: Any) -> Any:
    top = "|".join(map(str, range(FROZEN_LAYERS, model.config.num_hidden_layers)))
    dense = rf".*\.layer\.(?:{top})\..*(?:_proj|dense)"
    return get_peft_model(model, LoraConfig(r=16, lora_alpha=32, target_modules=dense))


def load_tuning(weights: Path, adapted: Any, heads: Heads) -> None:
    tensors = load_file(weights)
    heads.load_state_dict({name: tensors.pop(f"heads.{name}") for name in heads.state_dict()})
    set_peft_model_state_dict(adapted, tensors)


def tokenized(tokenizer: Any, pairs: Sequence[Pair]) -> tuple[Any, list[Tensor]]:
    """The tokens, and for each the piece of the passage that it is in, or -1."""
    # A text that spells out "[SEP]" must stay text, and a lone surrogate is not text at all.
    passages = [" ".join(pieces).encode(errors="replace").decode() for pieces, _ in pairs]
    claims = [claim.encode(errors="replace").decode() for _, claim in pairs]
    batch = tokenizer(
        passages,
        claims,
        truncation=True,
        max_length=MAX_TOKENS,
        split_special_tokens=True,
        return_offsets_mapping=True,
    )
    found = []
    for index, offsets in enumerate(batch.pop("offset_mapping")):
        ends = np.cumsum([len(piece) + 1 for piece in pairs[index][0]])
        piece = np.searchsorted(ends, [end for _, end in offsets]).clip(max=MOST_PIECES - 1)
        in_passage = [side == 0 for side in batch.sequence_ids(index)]
        found.append(torch.tensor(np.where(in_passage, piece, -1)))
    return batch, found


class Reader:
    """With no `weights` it gives only `frozen` states. `memo` keeps those, for training."""

    def __init__(self, weights: Path | None, exact: bool, memo: Memo | None = None) -> None:
        self.tokenizer, model = pretrained()
        self._memo = memo
        self._heads = Heads()
        if weights:
            model = with_adapters(model)
            load_tuning(weights, model, self._heads)
            model = model.merge_and_unload()
        self._packed = None
        if packed.supported() and not exact:
            self._packed = packed.PackedEncoder(model.base_model, precision(exact))
        else:
            self._body = model.base_model.to(device(), precision(exact)).eval()

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        batches = (pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH))
        return np.concatenate([self._read(batch).numpy() for batch in batches])

    def frozen(self, pairs: Sequence[Pair]) -> list[Floats]:
        """Each pair's token states after the layers that tuning leaves alone."""
        if self._memo:
            return self._memo.blocks(f"{READER}:{FROZEN_LAYERS}", pairs, self._frozen, WIDTH)
        return self._frozen(pairs)

    @torch.inference_mode()
    def _frozen(self, pairs: Sequence[Pair]) -> list[Floats]:
        batch, _ = tokenized(self.tokenizer, pairs)
        if not self._packed:
            return [states.numpy() for states in self._padded(batch, FROZEN_LAYERS)[0]]
        spans = packed.spans_of(batch["input_ids"])
        x = self._packed.run(self._packed.embed(batch), spans, slice(FROZEN_LAYERS))
        return [x[start:end].numpy() for start, end in spans]

    def _read(self, pairs: Sequence[Pair]) -> Tensor:
        batch, pieces = tokenized(self.tokenizer, pairs)
        if self._packed:
            spans = packed.spans_of(pieces)
            x = torch.from_numpy(np.concatenate(self.frozen(pairs)))
            x = self._packed.run(x, spans, slice(FROZEN_LAYERS, -1))
            tokens = [x[start:end] for start, end in spans]
            firsts = self._packed.run(x, spans, slice(-1, None), firsts=True)
        else:
            tokens, final = self._padded(batch, -2, -1)
            firsts = torch.stack([states[0] for states in final])
        rows: Tensor = self._heads(firsts, tokens, pieces)
        return rows

    def _padded(self, batch: Any, *depths: int) -> list[list[Tensor]]:
        """The library's own forward pass: each sequence's states at each depth."""
        inputs = self.tokenizer.pad(batch, return_tensors="pt").to(self._body.device)
        states = self._body(**inputs, output_hidden_states=True).hidden_states
        lengths = [len(ids) for ids in batch["input_ids"]]
        return [[states[d][i, :n].float().cpu() for i, n in enumerate(lengths)] for d in depths]
