"""The real library, with its only engines pointed at the loopback server."""

import datetime as dt
import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from ddgs.engines import ENGINES
from ddgs.engines.bing_news import BingNews
from ddgs.engines.duckduckgo import Duckduckgo
from ddgs.engines.mojeek import Mojeek
from ddgs.engines.yahoo_news import YahooNews

from pipeline.sources.ddgs import Ddgs
from pipeline.text.languages import GERMAN
from tests.fakeweb import FakeWeb

CLAIM = "Bus fares doubled."
# By class, since the library turns its engines on and off from one release to the next.
KEPT = {"text": (Duckduckgo, Mojeek), "news": (YahooNews, BingNews)}
MOJEEK = "".join(
    f'<ul class="results"><li><h2><a href="https://news.example/{n}">Fares</a></h2>'
    '<p class="s">Fares doubled.</p></li></ul>'
    for n in range(6)
)
BING = (
    '<div class="newsitem" url="https://news.example/bing" data-title="Fares">'
    '<span aria-label="45 minutes ago">45m</span><div class="snippet">Fares rose.</div></div>'
)
YAHOO = (
    '<div id="web"><li><a></a><h4><a href="/RU=https%3A%2F%2Fnews.example%2Fyahoo/RK=2">Fares</a>'
    '</h4><span class="time">3 days ago</span><p>Fares went up.</p></li></div>'
)


@pytest.fixture
async def web(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    async with FakeWeb() as web:
        for kind, engines in KEPT.items():
            monkeypatch.setitem(ENGINES, kind, {engine.name: engine for engine in engines})
            for name, engine in ENGINES[kind].items():
                monkeypatch.setattr(engine, "search_url", f"{web.url}/{name}")
                monkeypatch.setattr(engine, "search_method", "GET")
        yield web


@pytest.fixture
def search():
    threads = ThreadPoolExecutor(4)
    yield Ddgs(threads, timeout=10).search
    threads.shutdown(wait=False)


async def test_bing_s_news_is_undated_and_other_engines_keep_their_dates(web, search):
    web.serve("/bing", BING)
    web.serve("/yahoo", YAHOO)
    dates = {report.url: report.date for report in await search(CLAIM)}
    assert dates.pop("https://news.example/bing") is None
    assert (dt.datetime.now(dt.UTC).date() - dates.pop("https://news.example/yahoo")).days in (3, 4)


async def test_a_hung_engine_does_not_cost_the_results_of_the_others(web, search):
    web.hang("/duckduckgo")
    web.hang("/yahoo")
    web.serve("/mojeek", MOJEEK)
    web.serve("/bing", BING)
    assert len(await search(CLAIM)) == 7
    assert web.asked("/duckduckgo") and web.asked("/yahoo")


async def test_no_engine_is_asked_once_there_are_enough_results(web, search, monkeypatch):
    monkeypatch.setitem(ENGINES["text"], "duckduckgo", ENGINES["text"]["mojeek"])
    monkeypatch.setattr("pipeline.sources.ddgs._HEAD_START", 1)
    web.serve("/mojeek", MOJEEK)
    assert len(await search(CLAIM)) == 6
    assert len(web.asked("/mojeek")) == 1


async def test_an_engine_that_the_library_has_dropped_is_passed_over(web, search, monkeypatch):
    monkeypatch.delitem(ENGINES["text"], "mojeek")
    web.serve("/bing", BING)
    assert len(await search(CLAIM)) == 1
    assert len(web.asked("/duckduckgo")) == 1


async def test_a_claim_is_sought_in_its_own_language(web, search):
    web.serve("/mojeek", MOJEEK)
    await search(CLAIM)
    await search("Die Fahrpreise haben sich verdoppelt.", language=GERMAN)
    assert {request.query["l"] for request in web.asked("/duckduckgo")} == {"us-en", "de-de"}
