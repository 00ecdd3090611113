"""Rough text costs about what plain text of its size does."""

import datetime as dt
import time
from contextlib import contextmanager

import pytest

from pipeline.defense.excerpts import excerpts
from pipeline.exfake.entity import weigh_posts
from pipeline.exfake.rationale import conclusion
from pipeline.sources.evidence import read_markup
from pipeline.text.plain import plain
from pipeline.types import Claim, FactCheck, Post, Rating, Report

CLAIM = "The mayor of Elmtown signed Bill 12."
ANSWER = "Elmtown's mayor signed Bill 12 on Monday."
ROUGH = {
    "dashes": "-" * 15_000,
    "equals": "x" + "=" * 15_000,
    "one line": "Rain is due at noon in the north. " * 29_415,
    "one word": "a" * 1_000_100,
    "accents": "a" + "\u0301\u0316" * 200_000,
    "entity": "&#" + "9" * 5_000 + ";",
    "header": "\n" + "word " * 20_000 + "| b\n" + "1 | 2\n" * 5_000,
}


@contextmanager
def quickly():
    """In this thread's processor time. The faults took 40 seconds and more; this takes one."""
    start = time.thread_time()
    yield
    assert time.thread_time() - start < 10


@pytest.fixture(scope="module", autouse=True)
def _loaded(models):
    excerpts(CLAIM, [Report(ANSWER)], models)
    models.sentences(ANSWER)


@pytest.mark.parametrize("kind", ROUGH)
def test_a_rough_report_still_gives_its_passage(kind, models):
    with quickly():
        [found] = excerpts(CLAIM, [Report(f"{ROUGH[kind]}\n\n{ANSWER}")], models)
    assert ANSWER in found.within(480).text


def test_a_title_may_hold_a_long_link(models):
    title = "Bill 12 - https://news.example/" + "a-b." * 100
    with quickly():
        [found] = excerpts(CLAIM, [Report(ANSWER, title=title)], models)
    assert ANSWER in found.within(480).text


@pytest.mark.parametrize("kind", ["dashes", "equals", "one word", "entity"])
def test_a_rough_fact_check_or_official_post_is_read(kind, models):
    text = f"Our ruling\nThe council never passed it. {ROUGH[kind]}"
    post = Post("bluesky", "town", "1", f"Hello! {ROUGH[kind]}", dt.datetime.now(dt.UTC))
    with quickly():
        reasons = conclusion(FactCheck("https://a.example", CLAIM, Rating.FALSE, text=text), models)
        assert not weigh_posts(Claim(CLAIM), [post], models).lines
    assert reasons[0].startswith("The council never passed it.")


def test_a_page_of_190_000_elements_is_read():
    with quickly():
        page = read_markup(f"<article><p>{ANSWER}</p>" + "<span>word</span> " * 190_000, "")
    assert ANSWER in page.text


@pytest.mark.parametrize("text", ["Việt Nam, é, हिन्दी", "─" * 200, "❤️" * 50])
def test_ordinary_accents_and_symbols_are_kept(text):
    assert plain(text) == text
