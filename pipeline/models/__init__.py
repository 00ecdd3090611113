"""The pretrained models, each loaded on first use and remembered by content."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pipeline.models.memo import Floats, Memo

if TYPE_CHECKING:
    from spacy.language import Language

    from pipeline.models.clauses import ClauseTagger
    from pipeline.models.loading import Embedder, PairModel

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
RERANKER = "cross-encoder/ms-marco-MiniLM-L6-v2"
NLI = "MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli"
READER = "MoritzLaurer/DeBERTa-v3-large-mnli-fever-anli-ling-wanli"
FOREIGN_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FOREIGN_NLI = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
REVISIONS = {
    EMBEDDER: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    RERANKER: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    NLI: "6f5cf0a2b59cabb106aca4c287eed12e357e90eb",
    READER: "b3546ea6b0346eb6f8d5d68b13c7dc6d0376b3d7",
    FOREIGN_EMBEDDER: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    FOREIGN_NLI: "b5113eb38ab63efdd7f280f8c144ea8b13f978ce",
}
"""The trained heads fit these exact weights."""
TAGGER = "en_core_web_sm"
DIMENSIONS = 384
NLI_DIMENSIONS = 768
READER_DIMENSIONS = 1024
WEIGHTS = Path(__file__).parent.parent / "weights"
ENTAILS, NEITHER, CONTRADICTS = range(3)
READER_FILE = "reader.safetensors"
CLAUSES_FILE = "clauses.safetensors"
MOST_PIECES = 16

Pair = tuple[tuple[str, ...], str]
"""A passage, as its title and sentences, and a claim."""


class Stance(IntEnum):
    SUPPORTS = 0
    PARTLY = 1
    REFUTES = 2
    RELAYS = 3
    """Repeats the claim without vouching for it."""
    UNRELATED = 4


class Role(IntEnum):
    """A word's part in a sentence's main clause."""

    OTHER = 0
    SUBJECT = 1
    VERB = 2
    OBJECT = 3


class Clause(NamedTuple):
    roles: Floats
    """A row for each word, and a column for each `Role`."""
    sound: float
    """The chance that the words are a well-formed sentence."""


class Stances(NamedTuple):
    """What the tuned reader made of each `Pair`."""

    probabilities: Floats
    """A column for each `Stance`."""
    sound: Floats
    """How far the passage reads like one that can be believed, 0-1."""
    proof: Floats
    """For each piece of the passage, the chance that it is the one to quote."""


class Readings(NamedTuple):
    """What the NLI model made of each (premise, hypothesis) pair."""

    probabilities: Floats
    """Columns `ENTAILS`, `NEITHER`, `CONTRADICTS`."""
    states: Floats


class Models:
    """Built once and passed to whatever judges. Use one instance from one thread at a time.

    `exact` runs everything in fp32 through the libraries' own forward passes. `cache` keeps
    results on disk instead of in a bounded memory, which makes training resumable. `weights`
    is the folder of trained heads.
    """

    def __init__(
        self, *, exact: bool = False, cache: Path | None = None, weights: Path = WEIGHTS
    ) -> None:
        self.exact = exact
        self.weights = weights
        self._memo = Memo(cache / ("exact" if exact else "int8") if cache else None)
        self.frozen_states = self._memo if cache else None

    def trained(self, name: str) -> Path:
        """A file of trained weights. A folder from before it existed uses the shipped one."""
        return self.weights / name if (self.weights / name).exists() else WEIGHTS / name

    @property
    def computed(self) -> int:
        """How many inputs have reached a model, as opposed to the cache."""
        return self._memo.misses

    def embed(self, texts: Sequence[str]) -> Floats:
        """Unit vectors, one row for each text."""
        return self._memo.rows(EMBEDDER, texts, lambda new: self._embedder[0](new), DIMENSIONS)

    def outline(self, texts: Sequence[str]) -> Floats:
        """The embedder's middle states, which still hold the tone and grammar that it discards."""
        return self._memo.rows("outline", texts, lambda new: self._embedder[1](new), DIMENSIONS)

    def rerank(self, pairs: Sequence[tuple[str, str]]) -> Floats:
        """A relevance logit for each (query, passage)."""
        return self._memo.rows(RERANKER, pairs, lambda new: self._reranker(new)[:, :1], 1)[:, 0]

    def read(self, pairs: Sequence[tuple[str, str]]) -> Readings:
        """Natural language inference over each (premise, hypothesis)."""
        from scipy.special import softmax

        rows = self._memo.rows(NLI, pairs, lambda new: self._nli(new), 3 + NLI_DIMENSIONS)
        return Readings(softmax(rows[:, :3], axis=1), rows[:, 3:])

    def embed_foreign(self, texts: Sequence[str]) -> Floats:
        """Unit vectors for some fifty languages, in another space than `embed`'s."""
        return self._memo.rows(
            FOREIGN_EMBEDDER, texts, lambda new: self._foreign_embedder(new), DIMENSIONS
        )

    def read_foreign(self, pairs: Sequence[tuple[str, str]]) -> Readings:
        """As `read`, where the two texts may be in any languages."""
        from scipy.special import softmax

        width = 3 + NLI_DIMENSIONS
        rows = self._memo.rows(FOREIGN_NLI, pairs, lambda new: self._foreign_nli(new), width)
        return Readings(softmax(rows[:, :3], axis=1), rows[:, 3:])

    def stances(self, pairs: Sequence[Pair]) -> Stances:
        from scipy.special import expit, softmax

        kinds = len(Stance)
        width = kinds + 1 + MOST_PIECES
        rows = self._memo.rows(
            self._reader_name, pairs, lambda new: self._reader(new)[:, :width], width
        )
        return Stances(
            softmax(rows[:, :kinds], axis=1), expit(rows[:, kinds]), rows[:, kinds + 1 :]
        )

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Readings:
        """The reader on each (passage, claim): a column for each `Stance`, and its pooled state."""
        from scipy.special import softmax

        kinds = len(Stance)
        rows = self._memo.rows(
            f"{self._reader_name}:pooled",
            [((passage,), claim) for passage, claim in pairs],
            lambda new: self._reader(new)[:, [*range(kinds), *range(-READER_DIMENSIONS, 0)]],
            kinds + READER_DIMENSIONS,
        )
        return Readings(softmax(rows[:, :kinds], axis=1), rows[:, kinds:])

    def clause(self, words: Sequence[str]) -> Clause:
        """`words` are one sentence's, at least one, without its closing mark."""
        [rows] = self._memo.blocks(
            self._clauses_name, [tuple(words)], lambda new: self._clauses(new), len(Role) + 1
        )
        return Clause(rows[:, :-1], float(rows[:, -1].min()))

    def sentences(self, text: str) -> list[str]:
        """Split by rule, so that verdicts are the same with or without the statistical model."""
        found = (sentence.text.strip() for sentence in self._splitter(text).sents)
        return [sentence for sentence in found if sentence]

    @cached_property
    def tagger(self) -> Language | None:
        """spaCy's statistical English pipeline, or None where it is not installed."""
        import spacy

        return spacy.load(TAGGER) if spacy.util.is_package(TAGGER) else None

    def prepare(self) -> None:
        """Download and convert all that English needs, where that is not done yet."""
        from pipeline.models import plans
        from pipeline.models.loading import by_library
        from pipeline.models.runtime import converted

        if by_library(self.exact):
            _ = self._reader, self._embedder, self._reranker, self._nli, self._clauses
            return
        for plan in plans.for_english(self.trained(READER_FILE)):
            converted(plan)

    def warm(self) -> None:
        """Load it too, so that the first claim does not wait."""
        self.prepare()
        _ = self._reader, self._embedder, self._reranker, self._nli, self._splitter, self.tagger

    @cached_property
    def _embedder(self) -> tuple[Embedder, Embedder]:
        from pipeline.models.encoders import load_embedder

        return load_embedder(EMBEDDER, self.exact)

    @cached_property
    def _reranker(self) -> PairModel:
        from pipeline.models.encoders import load_pair_model

        return load_pair_model(RERANKER, self.exact)

    @cached_property
    def _nli(self) -> PairModel:
        from pipeline.models.encoders import load_pair_model

        return load_pair_model(NLI, self.exact)

    @cached_property
    def _foreign_embedder(self) -> Embedder:
        from pipeline.models.encoders import load_embedder

        return load_embedder(FOREIGN_EMBEDDER, self.exact)[0]

    @cached_property
    def _foreign_nli(self) -> PairModel:
        from pipeline.models.encoders import load_pair_model

        return load_pair_model(FOREIGN_NLI, self.exact)

    @cached_property
    def _reader(self) -> Callable[[Sequence[Pair]], Floats]:
        from pipeline.models.loading import by_library
        from pipeline.models.reader import LibraryReader, Reader

        if by_library(self.exact):
            return LibraryReader(self.trained(READER_FILE), self.exact)
        return Reader(self.trained(READER_FILE), self.frozen_states)

    @cached_property
    def _reader_name(self) -> str:
        """Names the tuning too, so that a cache on disk never answers for an earlier one."""
        return hashlib.sha256(self.trained(READER_FILE).read_bytes()).hexdigest()

    @cached_property
    def _clauses(self) -> ClauseTagger:
        from pipeline.models.clauses import ClauseTagger

        return ClauseTagger(self.trained(CLAUSES_FILE))

    @cached_property
    def _clauses_name(self) -> str:
        return hashlib.sha256(self.trained(CLAUSES_FILE).read_bytes()).hexdigest()

    @cached_property
    def _splitter(self) -> Language:
        import spacy

        splitter = spacy.blank("en")
        splitter.add_pipe("sentencizer")
        return splitter
