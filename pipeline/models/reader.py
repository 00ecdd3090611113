"""The stance reader: a large NLI model with LoRA adapters on its top layers, and three heads."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import Encoding
from torch import Tensor, nn
from torch.nn import functional

from pipeline.models import MOST_PIECES, READER, Pair, Stance, plans
from pipeline.models.loading import device, precision
from pipeline.models.memo import Floats, Memo
from pipeline.models.plans import FROZEN_LAYERS
from pipeline.models.runtime import Encoder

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

    def load(self, tuning: Path) -> None:
        with safe_open(tuning, "pt") as file:
            self.load_state_dict({n: file.get_tensor(f"heads.{n}") for n in self.state_dict()})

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


def pieces_of(pair: Pair, tokens: Encoding) -> Tensor:
    """For each token, the piece of the passage that it is in, or -1."""
    ends = np.cumsum([len(piece) + 1 for piece in pair[0]])
    piece = np.searchsorted(ends, [end for _, end in tokens.offsets]).clip(max=MOST_PIECES - 1)
    return torch.tensor(np.where([side == 0 for side in tokens.sequence_ids], piece, -1))


class Frozen:
    """The layers that tuning leaves alone. `memo` keeps their states, for training."""

    def __init__(self, memo: Memo | None = None) -> None:
        self._encoder = Encoder(plans.reader(None)[0])
        self._memo = memo

    def __call__(self, pairs: Sequence[Pair]) -> list[Floats]:
        if self._memo:
            return self._memo.blocks(f"{READER}:{FROZEN_LAYERS}", pairs, self._states, WIDTH)
        return self._states(pairs)

    def pieces(self, pairs: Sequence[Pair]) -> list[Tensor]:
        return [pieces_of(pair, self._tokens(pair)) for pair in pairs]

    def _tokens(self, pair: Pair) -> Encoding:
        return self._encoder.tokens(" ".join(pair[0]), pair[1])

    def _states(self, pairs: Sequence[Pair]) -> list[Floats]:
        return [self._encoder(self._tokens(pair))[0] for pair in pairs]


class Reader:
    def __init__(self, tuning: Path, memo: Memo | None = None) -> None:
        self._frozen, self._plan = Frozen(memo), plans.reader(tuning)[1]
        self._top, self._heads = Encoder(self._plan), Heads()
        self._heads.load(tuning)

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        return np.concatenate([self._read(pair).numpy() for pair in pairs])

    def _read(self, pair: Pair) -> Tensor:
        tokens, first = map(torch.from_numpy, self._top(self._frozen([pair])[0], self._plan.depths))
        row: Tensor = self._heads(first, [tokens], self._frozen.pieces([pair]))
        return row


class LibraryReader:
    def __init__(self, tuning: Path, exact: bool) -> None:
        from pipeline.models import library

        self._tokenizer, model = library.planned(plans.reader(tuning)[1])
        self._body = model.base_model.to(device(), precision(exact)).eval()
        self._padded, self._heads = library.padded, Heads()
        self._heads.load(tuning)

    @torch.inference_mode()
    def __call__(self, pairs: Sequence[Pair]) -> Floats:
        batches = (pairs[start : start + _BATCH] for start in range(0, len(pairs), _BATCH))
        return np.concatenate([self._read(batch).numpy() for batch in batches])

    def _read(self, pairs: Sequence[Pair]) -> Tensor:
        passages, claims = [" ".join(pieces) for pieces, _ in pairs], [claim for _, claim in pairs]
        inputs = self._padded(self._tokenizer, passages, claims)
        *_, before, last = self._body(**inputs, output_hidden_states=True).hidden_states
        pieces = list(map(pieces_of, pairs, inputs.encodings))
        rows: Tensor = self._heads(last[:, 0].float().cpu(), list(before.float().cpu()), pieces)
        return rows
