import json
from types import SimpleNamespace

import pytest

from pipeline.sources.service import Pace
from pipeline.sources.wikipedia import Wikipedia

FRENCH = "Le pont a été inauguré en 1998."


@pytest.mark.parametrize(
    ("configured", "claim", "asked"),
    [
        ("https://en.wikipedia.org", "The bridge opened in 1998.", "https://en.wikipedia.org"),
        ("https://en.wikipedia.org", FRENCH, "https://fr.wikipedia.org"),
        ("https://en.wiki.example", FRENCH, "https://en.wiki.example"),
    ],
)
async def test_only_wikipedia_itself_is_asked_in_the_claims_language(configured, claim, asked):
    urls = []

    async def get(url, **_):
        urls.append(url)
        body = json.dumps({"query": {"search": [{"title": "Pont", "snippet": "1998"}]}})
        return SimpleNamespace(status=200, headers={}, body=body)

    fetcher = SimpleNamespace(timeout=1, get=get)
    [report] = await Wikipedia("Wikipedia", configured, fetcher, Pace(0)).search(claim)
    assert urls[0].startswith(f"{asked}/w/api.php?") and report.url == f"{asked}/wiki/Pont"
