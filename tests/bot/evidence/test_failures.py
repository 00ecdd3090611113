import logging

import pytest

from bot.evidence.failures import QUIET_SECONDS, FailureLog
from pipeline.sources.searxng import Searxng
from pipeline.sources.service import SourceError
from pipeline.types import Claim

CLAIM = Claim("The mayor of Elmtown signed Bill 12.")


@pytest.mark.parametrize("fault", ["HTTP 500", "unexpected KeyError at test_failures.py"])
async def test_a_failing_source_gets_one_line_and_then_a_count(
    make_gatherer, web, caplog, monkeypatch, fault
):
    async def broken(self, claim, **_):
        raise KeyError("results")

    web.serve("/search", status=500)
    if "KeyError" in fault:
        monkeypatch.setattr(Searxng, "search", broken)
    gatherer = make_gatherer(search=("searxng",))
    for _ in range(5):
        assert (await gatherer.reports(CLAIM)).failed == ("SearXNG",)
    loggers = [record.name for record in caplog.records]
    assert loggers and len(loggers) == len(set(loggers))
    assert fault in caplog.text and "Traceback" not in caplog.text
    await gatherer.close()
    assert "SearXNG failed again (times: 4)" in caplog.text


def test_an_outage_is_counted_each_hour_and_a_new_one_gets_its_line(caplog):
    now = 0
    failures, log = FailureLog(lambda: now), logging.getLogger("bot.outside")
    for now in [*range(0, 2 * QUIET_SECONDS, 60), 3 * QUIET_SECONDS, 9 * QUIET_SECONDS]:
        failures.count()
        if now != 3 * QUIET_SECONDS:
            failures.failed(log, "Bluesky", SourceError("it is down"))
    assert caplog.messages == [
        "Bluesky failed: it is down",
        "Bluesky failed again (times: 59); the latest: it is down",
        "Bluesky failed again (times: 60); the latest: it is down",
        "Bluesky failed: it is down",
    ]
