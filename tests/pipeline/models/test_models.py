import re

import numpy as np
import pytest

from pipeline.models import CONTRADICTS, EMBEDDER, ENTAILS, NLI, READER, RERANKER, Models, memo
from pipeline.models.loading import fetched
from pipeline.models.memo import Memo

LONG = "The harbour board met again to discuss dredging, tolls and the winter timetable. " * 18
PAIRS = [
    ("The ferry to Skerry Island sails twice a day.", "A ferry goes to Skerry Island."),
    ("The ferry to Skerry Island was scrapped in 2019.", "The ferry still sails."),
    ("Tickets cost 12 pounds.", "Tickets cost 120 pounds."),
    ("Gulls nest on the cliffs.", "The captain is retiring."),
    (LONG, "The board discussed tolls."),
]


@pytest.fixture(scope="module")
def exact():
    return Models(exact=True)


def test_the_fast_path_reads_as_the_library_does(models, exact):
    fast, plain = models.read(PAIRS), exact.read(PAIRS)
    assert np.abs(fast.probabilities - plain.probabilities).max() < 0.03
    assert np.abs(fast.states - plain.states).mean() < 0.02
    assert fast.probabilities[:3].argmax(1).tolist() == [ENTAILS, CONTRADICTS, CONTRADICTS]


def test_the_fast_path_gives_the_stances_that_the_library_does(models):
    pairs = [(("Ferries:", premise), claim) for premise, claim in PAIRS]
    for fast, plain in zip(models.stances(pairs), Models(exact=True).stances(pairs), strict=True):
        assert np.abs(fast - plain).max() < 0.06


def test_the_fast_path_embeds_and_reranks_as_the_libraries_do(models, exact):
    texts = [text for pair in PAIRS for text in pair]
    assert (models.embed(texts) * exact.embed(texts)).sum(1).min() > 0.999
    assert np.abs(models.rerank(PAIRS) - exact.rerank(PAIRS)).max() < 0.15


def test_each_model_is_asked_for_at_its_pinned_revision():
    for name in (EMBEDDER, RERANKER, NLI, READER):
        assert re.fullmatch("[0-9a-f]{40}", fetched(lambda _, **options: options, name)["revision"])


def test_a_repeated_input_reaches_no_model(models):
    first = models.read(PAIRS[:2])
    before = models.computed
    assert (models.read(PAIRS[:2]).states == first.states).all()
    assert models.computed == before


def test_nothing_in_gives_nothing_out(models):
    assert models.embed([]).shape == (0, 384)
    assert models.read([]).probabilities.shape == (0, 3)


def test_broken_unicode_and_special_tokens_are_read_as_text(models):
    assert np.isfinite(models.embed(["half an emoji \ud83d"])).all()
    spelled, real = models.embed(["[SEP]", ""])
    assert spelled @ real < 0.9


def lengths(texts):
    return np.array([[len(text)] for text in texts], np.float32)


def test_a_cache_on_disk_outlives_the_process_that_filled_it(tmp_path):
    Memo(tmp_path).rows("m", ["a", "bb"], lengths, 1)
    again = Memo(tmp_path)
    assert again.rows("m", ["bb", "ccc", "bb"], lengths, 1).ravel().tolist() == [2, 3, 2]
    assert again.misses == 1


def test_a_batch_larger_than_the_memory_cache_comes_back_whole(monkeypatch):
    monkeypatch.setattr(memo, "MEMORY_BYTES", 1000)
    texts = ["x" * n for n in range(50)]
    assert Memo().rows("m", texts, lengths, 1).ravel().tolist() == list(range(50))
