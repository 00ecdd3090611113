import asyncio
import threading
import time

import ddgs
import pytest
from aiohttp.web import Response, json_response

from pipeline.types import Claim

CLAIM = Claim("Dana Reyes closed the Elm library and doubled the fares in 2025.")
WORDING = "dana reyes closed the elm library and doubled the fares in 2025"


def queries(web):
    return [request.query["q"] for request in web.asked("/search")]


async def test_a_claim_is_sought_by_its_wording_parts_and_keywords(gatherer, web):
    await gatherer.reports(CLAIM)
    assert sorted(queries(web)) == [
        "dana reyes closed elm library doubled fares 2025",
        "dana reyes closed the elm library",
        WORDING,
        "dana reyes doubled the fares in 2025",
    ]


async def test_a_simple_claim_is_also_sought_by_its_names(gatherer, web):
    await gatherer.reports(Claim("The mayor of Elmtown signed Bill 12."))
    assert "elmtown bill 12" in queries(web)
    sent = [request.query["srsearch"] for request in web.asked("/w/api.php")]
    assert len(sent) == len(set(sent)) == 2


async def test_a_page_that_several_queries_find_leads_as_one_report(make_gatherer, web):
    async def search(request):
        worded = request.query["q"] == WORDING
        results = [{"url": f"{web.url}/once", "content": "Seen once."}] if worded else []
        link, text = ("/a", "It closed.") if worded else ("/a/?utm_source=x", "Fares doubled.")
        return json_response({"results": [*results, {"url": web.url + link, "content": text}]})

    web.handlers["/search"] = search
    found = await make_gatherer(search=("searxng",)).reports(CLAIM)
    assert [r.text for r in found.reports] == ["It closed. … Fares doubled.", "Seen once."]


@pytest.mark.parametrize("fault", ["error", "hang"])
async def test_a_failed_extra_query_costs_nothing(make_gatherer, web, fault):
    async def search(request):
        if request.query["q"] == WORDING:
            return json_response({"results": [{"url": web.url, "content": "It closed."}]})
        await asyncio.sleep(5 if fault == "hang" else 0)
        return Response(status=500)

    web.handlers["/search"] = search
    gatherer, start = make_gatherer(search=("searxng",)), time.monotonic()
    found = await gatherer.reports(CLAIM)
    assert (len(found.reports), found.failed) == (1, ())
    assert time.monotonic() - start < 4


async def test_extra_queries_leave_turns_and_threads_for_the_next_claims(
    make_gatherer, monkeypatch
):
    release, extra = threading.Event(), []

    class Scraper:
        def __init__(self, timeout):
            pass

        def text(self, query, **options):
            if query != WORDING:
                extra.append(query)
                release.wait(30)
            return [{"href": "https://news.example/a", "body": "It closed."}]

        news = text

    monkeypatch.setattr(ddgs, "DDGS", Scraper)
    gatherer = make_gatherer(search=("ddgs",), timeout="2s")
    first = await gatherer.reports(CLAIM)
    rest = await asyncio.gather(*(gatherer.reports(CLAIM) for _ in range(6)))
    release.set()
    assert not any(found.failed for found in (first, *rest))
    assert len(extra) == 3
