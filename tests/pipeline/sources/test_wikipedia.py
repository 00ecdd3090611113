import json
from types import SimpleNamespace

import pytest

from pipeline.sources.service import Pace
from pipeline.sources.wikipedia import Wikipedia
from pipeline.text.languages import FRENCH


@pytest.mark.parametrize(
    ("configured", "language", "asked"),
    [
        ("https://en.wikipedia.org", None, "https://en.wikipedia.org"),
        ("https://en.wikipedia.org", FRENCH, "https://fr.wikipedia.org"),
        ("https://en.wiki.example", FRENCH, "https://en.wiki.example"),
    ],
)
async def test_only_wikipedia_itself_is_asked_in_the_claims_language(configured, language, asked):
    urls = []

    async def get(url, **_):
        urls.append(url)
        body = json.dumps({"query": {"search": [{"title": "Pont", "snippet": "1998"}]}})
        return SimpleNamespace(status=200, headers={}, body=body)

    fetcher = SimpleNamespace(timeout=1, get=get)
    wikipedia = Wikipedia("Wikipedia", configured, fetcher, Pace(0))
    [report] = await wikipedia.search("Pont 1998", language=language)
    assert urls[0].startswith(f"{asked}/w/api.php?") and report.url == f"{asked}/wiki/Pont"
