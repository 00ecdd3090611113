import datetime as dt
import re
import unicodedata
from dataclasses import replace

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from bot.court.types import Card, Cause, Look, Override, Update
from bot.explaining import explanation
from bot.x import render
from bot.x.text import defused, has_link, weight
from pipeline.conversation.types import FOLLOW_UPS
from pipeline.types import Basis, FactCheck, Judgement, Line, Match, Rating, Relation, Verdict

NOW = dt.datetime(2026, 3, 9, tzinfo=dt.UTC)
AGENCY, PAPER = "https://transit.example.org/fares", "https://paper.example.org/night"
HALF = Judgement(
    "The city doubled bus fares and cut every night route.",
    Verdict.HALF,
    Rating.HALF_TRUE,
    58,
    basis=Basis.EVIDENCE,
    whats_true=(Line("A single fare rose from $1.50 to $3.00 on 1 March.", AGENCY),),
    whats_false=(Line("Four of the six night routes still run.", PAPER),),
    sources=5,
)

PIECES = [
    *("@", "＠", "#", "＃", "$", ".", "。", " ", "\n", "\u200b", "\u202e", "\ufeff", "\ud800", "…"),
    *("elonmusk", "TSLA", "com", "co", "t.co/x", "http://", "https://evil.org/", "www.", "1", "é"),
    *("e\u0301", "日本", "👨‍👩‍👧", "not", "(", ")", "A long sentence goes on. ", "xn--p1ai", "рф"),
    *("-", "U.S.", "भारत"),
]
texts = st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=60).map("".join)
lines = st.builds(Line, texts, st.sampled_from([None, AGENCY]) | texts, source=texts)
judgements = st.builds(
    Judgement,
    claim=texts,
    verdict=st.sampled_from(Verdict),
    rating=st.none() | st.sampled_from(Rating),
    whats_true=st.tuples() | st.tuples(lines),
    whats_false=st.tuples() | st.tuples(lines),
    matches=st.tuples()
    | st.tuples(
        st.builds(
            Match,
            st.builds(FactCheck, st.just(PAPER), texts, st.sampled_from(Rating), publisher=texts),
            st.sampled_from(Relation),
            st.just(0.9),
            st.booleans(),
        )
    ),
    failed=st.tuples() | st.tuples(texts),
    note=st.none() | texts,
)


def flip(judgement):
    before = Look(NOW, Verdict.TRUE, Rating.MOSTLY_TRUE, 80)
    after = Look(NOW + dt.timedelta(hours=1), judgement.verdict, judgement.rating, 58)
    return Update(Card(1, judgement, NOW, (before, after)), before, Cause.STEP)


def assert_harmless(text, judgement=HALF):
    for url in {PAPER, *(line.url for line in judgement.whats_true + judgement.whats_false)}:
        if url and url.startswith("http"):
            text = re.sub(rf"(?<!\S){re.escape(url)}$", "", text, flags=re.MULTILINE)
    assert not re.search(r"[@＠]\w|[#＃]\d*[^\W\d]|\$[A-Za-z]", text)
    assert not has_link(text)
    assert all(c == "\n" or unicodedata.category(c)[0] != "C" for c in text)


def test_lengths_agree_with_twitters_conformance_cases(shared):
    file = shared / "data/samples/twitter_text/validate.yml"
    tests = yaml.safe_load(file.read_text("utf-8"))["tests"]
    cases = tests["WeightedTweetsWithDiscountedEmojiCounterTest"]
    cases += tests["UnicodeDirectionalMarkerCounterTest"]
    assert [weight(c["text"]) for c in cases] == [c["expected"]["weightedLength"] for c in cases]


def test_a_reply_has_verdict_confidence_both_sides_and_a_source():
    assert render.reply_text(HALF).splitlines() == [
        "Half True · estimate from 5 sources",
        "What's true: A single fare rose from $1.50 to $3.00 on 1 March.",
        "What's false: Four of the six night routes still run.",
        "Confidence 58 (0 = false, 100 = true)",
        "Reply “follow” for updates.",
        AGENCY,
    ]


def test_a_ruling_is_named_dated_and_linked():
    check = FactCheck("https://www.politifact.com/a/", "x", Rating.FALSE, published=NOW.date())
    ruled = replace(
        HALF,
        verdict=Verdict.FALSE,
        rating=Rating.FALSE,
        whats_true=(),
        matches=(Match(check, Relation.SAME, 0.99, settles=True),),
    )
    head, stronger, weaker, _, link = render.reply_text(ruled).splitlines()
    assert head.endswith("PolitiFact rated this False on 9 Mar 2026")
    assert stronger.startswith("What's false")
    assert (weaker, link) == ("What's true: Nothing found.", check.url)


def test_unverified_names_a_failed_source_and_gives_no_percentage():
    text = render.reply_text(Judgement("A claim.", Verdict.UNVERIFIED, failed=("Wikipedia",)))
    assert text.startswith("Unverified") and "Wikipedia" in text and "%" not in text
    assert "What's true: Nothing found.\nWhat's false: Nothing found." in text


def test_a_screenshot_reply_quotes_what_was_read():
    text = render.reply_text(HALF, screenshot=True)
    assert "“The city doubled" in text and "picture not verified" in text
    assert "What's true: A single fare" in text and "What's false: Four of" in text


def test_a_quotation_is_never_cut_before_its_denial():
    rumour = "The story that the city doubled its bus fares, shared by many thousands of people "
    line = Line(rumour + "over a long weekend in March, " * 4 + "is not true.", PAPER)
    assert "doubled" not in render.reply_text(replace(HALF, whats_false=(line,)))


def test_a_post_on_x_is_not_linked_since_that_would_quote_it():
    official = Line("Fares rose.", "https://x.com/transit/status/12")
    assert render.reply_text(replace(HALF, whats_true=(official,))).endswith(PAPER)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("@WHO says #masks lift $TSLA by $5", "WHO says masks lift TSLA by $5"),
        ("The U.S. was #1, up 1.5% e.g. in May.", "The U.S. was #1, up 1.5% e.g. in May."),
        ("See https://www.evil.com/a?b or bit.ly/x", "See evil\u2024com or bit\u2024ly/x"),
        ("U.S.-born, U.S./Mexico, 9 a.m.—noon", "U.S.-born, U.S./Mexico, 9 a.m.—noon"),
        ("U.S.-born.com is #1a", "U.S.-born\u2024com is # 1a"),
        ("@every@everyoneone", "every@ everyoneone"),
    ],
)
def test_quoted_text_stays_readable_when_defused(text, shown):
    assert defused(text) == shown


def test_a_flipped_verdict_is_called_a_correction():
    assert render.post_text(flip(HALF)).startswith("Correction (was Mostly True): Half True")
    message = render.update_text(flip(HALF))
    assert message.startswith("Correction (was Mostly True).")
    assert all(part in message for part in (AGENCY, PAPER, "80 at first → 58 after 1 h"))


@given(texts)
def test_any_note_fits_and_pings_nobody(text):
    note = render.note_text(text)
    assert 0 < weight(note) <= render.ROOM
    assert_harmless(note)


@given(judgements, st.booleans(), st.booleans())
def test_any_reply_fits_and_pings_nobody(judgement, screenshot, several):
    text = render.reply_text(judgement, screenshot=screenshot, several=several)
    assert 0 < weight(text) <= render.ROOM
    assert_harmless(text, judgement)


@given(judgements)
def test_any_update_fits_and_pings_nobody(judgement):
    post, message = render.post_text(flip(judgement)), render.update_text(flip(judgement))
    assert weight(post) <= 280 and len(message) <= 10_000
    assert_harmless(post, judgement)
    assert_harmless(message, judgement)


@given(
    judgements,
    lines,
    st.none() | st.builds(Override, st.sampled_from(Rating), texts, st.just(NOW), st.just(PAPER)),
)
def test_every_answer_about_a_check_fits_and_mentions_nobody(judgement, line, override):
    card = Card(1, judgement, NOW, override=override, url=AGENCY)
    answers = [render.explanation_text(explanation(card, intent)) for intent in FOLLOW_UPS]
    for text in (*answers, render.card_reply(card), render.passage_text(line)):
        assert 0 < weight(text) <= render.ROOM and not re.search(r"[@＠]\w", text)
