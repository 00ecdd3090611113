"""A small tagger over the embedder's word states: a sentence's subject, verb and object.

It is distilled from spaCy's parser, so that the bot reads a sentence alike with or without it.
"""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_sequence, pad_packed_sequence

from pipeline.models import DIMENSIONS, EMBEDDER, Role, plans
from pipeline.models.loading import as_text
from pipeline.models.memo import Floats
from pipeline.models.plans import CLAUSE_LAYERS
from pipeline.models.runtime import Encoder

_WIDTH = 96
_MOST_TOKENS = 512


class WordStates:
    """Two early layers' states, averaged over each word's tokens."""

    def __init__(self) -> None:
        self._encoder = Encoder(plans.embedder(EMBEDDER), _MOST_TOKENS)

    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        return [self._states(words) for words in sentences]

    def _states(self, words: Sequence[str]) -> Tensor:
        tokens = self._encoder.tokenizer.encode(list(map(as_text, words)), is_pretokenized=True)
        states = torch.from_numpy(np.hstack(self._encoder(tokens, CLAUSE_LAYERS)[:-1]))
        owners = torch.tensor([-1 if word is None else word for word in tokens.word_ids])
        shares = (torch.arange(len(words))[:, None] == owners).float()
        return shares @ states / shares.sum(1, keepdim=True).clamp(min=1)


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(len(CLAUSE_LAYERS) * DIMENSIONS, 2 * _WIDTH), nn.GELU()
        )
        self.context = nn.GRU(2 * _WIDTH, _WIDTH, num_layers=2, bidirectional=True)
        self.out = nn.Linear(2 * _WIDTH, len(Role) + 1)

    def forward(self, states: Sequence[Tensor]) -> list[Tensor]:
        """For each word, a logit for each `Role`, then one that the sentence is sound there."""
        packed = pack_sequence(list(states), enforce_sorted=False)
        read, _ = self.context(packed._replace(data=self.narrow(packed.data.float())))
        padded, lengths = pad_packed_sequence(read, batch_first=True)
        return [logits[:length] for logits, length in zip(self.out(padded), lengths, strict=True)]


class ClauseTagger:
    def __init__(self, weights: Path) -> None:
        self._states = WordStates()
        self._network = Network().eval()
        self._network.load_state_dict(load_file(weights))

    @torch.no_grad()
    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Floats]:
        found = self._network(self._states(sentences))
        return [np.hstack([f[:, :-1].softmax(1), f[:, -1:].sigmoid()]) for f in found]
