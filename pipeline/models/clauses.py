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
from transformers import AutoModel

from pipeline.models import DIMENSIONS, EMBEDDER, Role
from pipeline.models.encoders import fetched, with_tokenizer
from pipeline.models.memo import Floats

_LAYERS = (1, 4)
_WIDTH = 96
_MOST_TOKENS = 512


class WordStates:
    """Two early layers' states, averaged over each word's tokens."""

    def __init__(self) -> None:
        self._tokenizer, self._model = fetched(with_tokenizer(AutoModel), EMBEDDER)
        del self._model.encoder.layer[max(_LAYERS) :]

    @torch.no_grad()
    def __call__(self, sentences: Sequence[Sequence[str]]) -> list[Tensor]:
        tokens = self._tokenizer(
            [[word.encode(errors="replace").decode() for word in words] for words in sentences],
            is_split_into_words=True,
            split_special_tokens=True,
            padding=True,
            truncation=True,
            max_length=_MOST_TOKENS,
            return_tensors="pt",
        )
        layers = self._model(**tokens, output_hidden_states=True).hidden_states
        states = torch.cat([layers[layer] for layer in _LAYERS], dim=2)
        found = []
        for row, words in enumerate(sentences):
            owners = torch.tensor([-1 if word is None else word for word in tokens.word_ids(row)])
            shares = (torch.arange(len(words))[:, None] == owners).float()
            found.append(shares @ states[row] / shares.sum(1, keepdim=True).clamp(min=1))
        return found


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.narrow = nn.Sequential(
            nn.Dropout(0.1), nn.Linear(len(_LAYERS) * DIMENSIONS, 2 * _WIDTH), nn.GELU()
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
