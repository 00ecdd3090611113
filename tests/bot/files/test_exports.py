import asyncio
import csv
import datetime as dt
import io
import json
from dataclasses import replace
from functools import partial

from hypothesis import example, given
from hypothesis import strategies as st

from bot.court.types import Card, Override
from bot.files.exports import write_claimreview, write_csv
from pipeline.types import Basis, Judgement, Line, Rating, Verdict

NOW = dt.datetime(2026, 3, 2, tzinfo=dt.UTC)
LINE = Line("Four night routes still run.", "https://paper.example/a")
ESTIMATE = Judgement(
    "Every night route was cut.",
    Verdict.FALSE,
    Rating.PANTS_FIRE,
    8.0,
    basis=Basis.EVIDENCE,
    whats_false=(LINE,),
    sources=2,
)


def written(write, cards, *args):
    async def stream():
        for card in cards:
            yield card

    out = io.StringIO()
    asyncio.run(write(stream(), out, *args))
    return out.getvalue()


@given(st.text('=+-@;,"\t\r\n \0a1(', max_size=12))
@example('=HYPERLINK("https://evil.example")')
def test_no_cell_is_a_formula_whatever_the_list_separator(text):
    judgement = replace(ESTIMATE, claim=text, note=text, whats_true=(Line(text),))
    table = written(write_csv, [Card(1, judgement, NOW, speaker=text)])
    for separator in ",;":
        _, row = csv.reader(io.StringIO(table), delimiter=separator)
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in row)


def test_the_table_keeps_text_and_citations():
    table = written(write_csv, [Card(1, ESTIMATE, NOW, speaker='José "Pepe", Jr')])
    (row,) = csv.DictReader(io.StringIO(table.removeprefix("\ufeff")))
    assert (row["speaker"], row["confidence"], row["ruling_url"]) == ('José "Pepe", Jr', "8.0", "")
    assert row["whats_false"] == f"{LINE.text} [{LINE.url}]"


def test_claimreview_says_who_decided_and_leaves_out_what_no_person_approved():
    override = Override(Rating.TRUE, "The agency </script> confirmed it.", NOW)
    corrected = replace(ESTIMATE, verdict=Verdict.TRUE, rating=Rating.TRUE)
    cards = [
        Card(1, ESTIMATE, NOW, approved=True),
        Card(2, Judgement("Fares rose.", Verdict.UNVERIFIED), NOW),
        Card(3, corrected, NOW, override=override, approved=True),
        Card(4, replace(ESTIMATE, claim="The mayor was arrested."), NOW),
    ]
    document = written(write_claimreview, cards, "Elmtown Post")
    assert "</script>" not in document
    estimate, moderated = json.loads(document)["@graph"]
    assert (estimate["claimReviewed"], estimate["citation"]) == (ESTIMATE.claim, [LINE.url])
    assert estimate["author"]["name"] == "Elmtown Post"
    rating = estimate["reviewRating"]
    assert (rating["alternateName"], rating["ratingValue"]) == ("False", 2)
    assert "estimate from 2 sources" in rating["ratingExplanation"]
    assert moderated["reviewRating"]["ratingExplanation"].endswith(override.reason)
    assert json.loads(written(write_claimreview, [], "Elmtown Post"))["@graph"] == []


def test_a_servers_moderators_never_sign_for_the_publisher_unasked():
    theirs = Card(1, ESTIMATE, NOW, platform="discord", server="7", approved=True)
    edited = replace(theirs, override=Override(Rating.FALSE, "We rang them.", NOW, editor=True))
    cards = [theirs, edited, replace(theirs, platform="cli", server="cli")]

    def authors(write):
        reviews = json.loads(written(write, cards, "Post"))["@graph"]
        return [review["author"]["name"] for review in reviews]

    assert authors(write_claimreview) == ["The moderators of a Discord server", "Post", "Post"]
    assert authors(partial(write_claimreview, signs_all=True)) == ["Post"] * 3
