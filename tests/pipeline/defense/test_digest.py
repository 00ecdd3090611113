import datetime as dt
from dataclasses import replace

import numpy as np
import pytest
import torch

from pipeline.defense.digest import digested
from pipeline.defense.extraction import Defence, batch, record
from pipeline.defense.opinion import decided
from pipeline.defense.readings import read
from pipeline.models import Stance
from pipeline.sources.results import fused
from pipeline.types import Report, Verdict

TODAY = dt.date(2026, 5, 20)
CLAIM = "The Corrow bridge is shut today."
SHUT = "High winds have shut the Corrow bridge today, the council said."


def digest(models, claim, *reports):
    """For each report that was read, what it gives to false and to true."""
    found = digested(claim, record(claim, TODAY, 0.0, read(claim, reports, models)), models)
    return dict(zip((r.excerpt.report for r in found.readings), found.digest, strict=True))


def test_two_halves_of_a_claim_support_it_more_together_than_apart(models):
    claim = "The Corrow bridge was built by a firm from Thornby."
    reports = [
        Report("The Corrow bridge was built by Brandt Steel.", "https://a.test/"),
        Report("Brandt Steel, a builder of bridges, is a firm from Thornby.", "https://b.test/"),
    ]
    apart = max(digest(models, claim, report)[report][1] for report in reports)
    together = sum(digest(models, claim, *reports).values())[1]
    assert together > 0.5 > apart


@pytest.mark.parametrize(
    "unfit",
    [
        Report("The Corrow bridge is open today.", "https://x.com/p/1", date=TODAY),
        Report("The Corrow bridge is open today.", "https://b.test/", date=dt.date(2020, 1, 1)),
        Report("... the Corrow bridge is open today and ...", "https://b.test/", date=TODAY),
        Report("Rumour has it that the Corrow bridge is shut.", "https://b.test/", date=TODAY),
    ],
    ids=["social", "stale", "snippet", "rumour"],
)
def test_what_could_not_carry_a_verdict_stays_out(models, unfit):
    sound = Report(SHUT, "https://a.test/", date=TODAY)
    found = digest(models, CLAIM, sound, unfit)
    assert not found[unfit].any()
    assert found[sound] == pytest.approx(digest(models, CLAIM, sound)[sound])
    assert not digest(models, CLAIM, unfit)[unfit].any()


def test_several_snippets_of_one_page_are_still_snippets(models):
    filler = "Drivers in the valley were asked to allow more time for their journeys. " * 4
    texts = f"{filler}The Corrow bridge is open today and", f"{filler}The ferry will sail at"
    [page] = fused([Report(text, "https://b.test/", date=TODAY)] for text in texts)
    assert not digest(models, CLAIM, page)[page].any()


def test_a_later_report_that_agrees_leaves_the_earlier_one_in(models):
    earlier = Report("Brandt Steel built the Corrow bridge.", "https://a.test/", date=TODAY)
    text = "Drivers cross the Corrow on a bridge that was built by Brandt Steel of Thornby."
    later = Report(text, "https://b.test/", date=TODAY + dt.timedelta(300))
    assert digest(models, "Brandt Steel built the Corrow bridge.", earlier, later)[earlier][1] > 0.2


def test_the_digest_takes_nothing_from_a_source_that_it_left_out(models):
    snippet = Report("... the Corrow bridge is open today ...", "https://reuters.com/", date=TODAY)
    readings = read(CLAIM, [Report(SHUT, "https://a.test/", date=TODAY), snippet], models)
    alone = record(CLAIM, TODAY, 0.0, readings)
    # A digest that only repeats the page's own reading.
    pages = np.array([[not reading.excerpt.is_snippet] for reading in readings])
    repeated = replace(alone, digest=alone.standing * pages)
    before, after = Defence()(*batch([alone, repeated])).logits
    assert alone.standing.max(0).min() > 0.5
    assert torch.allclose(before, after, atol=0.01)


def test_a_social_post_does_not_drown_a_report_that_confirms_only_part(models):
    page, post = (Report(SHUT, url, date=TODAY) for url in ("https://a.test/", "https://x.com/p"))
    [report], [social] = (read(CLAIM, [each], models) for each in (page, post))
    partly = replace(report, stances=np.eye(len(Stance), dtype=np.float32)[Stance.PARTLY])
    assert record(CLAIM, TODAY, 0.0, [partly, social]).background[0] == 1


@pytest.mark.parametrize(
    ("chances", "verdict"),
    [
        ([0.02, 0.38, 0.6], Verdict.TRUE),
        ([0.38, 0.02, 0.6], Verdict.UNVERIFIED),
        ([0.01, 0.55, 0.44], Verdict.HALF),
        ([0.15, 0.45, 0.4], Verdict.UNVERIFIED),
    ],
)
def test_a_verdict_is_held_back_by_the_chance_that_it_is_backwards(chances, verdict):
    assert decided(np.array(chances), True, True, np.array([0.9, 0.5, 0.9])) is verdict
