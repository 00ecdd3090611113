"""Publishers' labels and near matches, as each platform shows them."""

import datetime as dt
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.court.types import Card
from bot.discord.render import card
from bot.files.contract import as_json
from bot.terminal.render import judgement_text
from bot.x import render as x
from bot.x.text import weight
from pipeline.judge import judge
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.types import Claim, Evidence, FactCheck, Judgement, Match, Relation, Verdict

NOW = dt.datetime(2026, 3, 9, tzinfo=dt.UTC)
FARES = "Elmtown doubled its bus fares in 2019."


def check(label, publisher="The Post", statement=FARES):
    url = f"https://{publisher.split()[-1].lower()}.example.com/fares"
    rating, ruling = parse_ruling(label), ruling_name(label)
    details = {"published": dt.date(2024, 5, 3), "publisher": publisher, "label": own_words(label)}
    return FactCheck(url, statement, rating, ruling, **details)


def judged(models, *checks):
    return judge(Claim(FARES), Evidence(checks=checks), 50, models)


def unverified(*matches):
    return Judgement("Fares went up.", Verdict.UNVERIFIED, matches=matches)


def discord_text(judgement):
    shown = card.embed(Card(1, judgement, NOW))
    return " ".join(
        [shown.title, shown.description, *(f"{f.name} {f.value}" for f in shown.fields)]
    )


@pytest.fixture(
    params=[discord_text, judgement_text, x.reply_text, lambda j: x.card_text(Card(1, j, NOW))],
    ids=["discord", "terminal", "x", "x-message"],
)
def show(request):
    return lambda judgement: " ".join(request.param(judgement).split())


def test_a_label_is_quoted_as_published(show, models):
    text = show(judged(models, check("Four Pinocchios")))
    assert text.startswith("False · The Post rated this “Four Pinocchios” on 3 May 2024")
    assert text.count("False") == 1


def test_a_label_that_was_not_kept_is_not_made_up(show, models):
    text = show(judged(models, replace(check("Four Pinocchios"), label=None)))
    assert "rated this the equivalent of False" in text


def test_a_label_with_no_rating_is_about_this_statement(show, models):
    text = show(judged(models, check("Missing context")))
    assert text.startswith("Unverified")
    assert text.count("The Post rated this statement “Missing context”") == 1
    assert "https://post.example.com/fares" in text


@pytest.mark.parametrize("other", ["False", "Misleading"])
def test_publishers_who_disagree_are_both_shown(show, models, other):
    text = show(judged(models, check("Accurate"), check(other, "Snopes")))
    assert "“Accurate”" in text and other in text
    assert "post.example.com/fares" in text or "The Post rated this “Accurate”" in text
    assert "https://snopes.example.com/fares" in text


def test_two_words_for_misleading_are_no_disagreement(show):
    labels = check("Misleading"), check("Missing context", "Snopes")
    text = show(unverified(*(Match(each, Relation.SAME, 1) for each in labels)))
    assert "“Misleading”" in text and "differ" not in text


@pytest.mark.parametrize(("opening", "shown"), [("Misleading:", True), ("True.", False)])
def test_x_cuts_a_long_label_only_where_its_opening_is_the_finding(opening, shown):
    label = f"{opening} Fares did rise that year, but for only one of the city's forty routes."
    assert (opening in x.reply_text(unverified(Match(check(label), Relation.SAME, 1)))) is shown


def test_a_near_match_comes_first_quoted_and_linked(show):
    text = show(unverified(Match(check("False"), Relation.RELATED, 0.6)))
    parts = ["Unverified", "The Post rated a similar statement False", FARES, "https://post."]
    places = [text.index(part) for part in (*parts, "What's true", "What's false")]
    assert places == sorted(places)


def test_a_statement_that_the_claim_denies_is_not_called_similar(show):
    text = show(unverified(Match(check("False"), Relation.RELATED, 0.6, opposed=True)))
    assert "an opposing statement False" in text and "similar" not in text


def test_an_unlikely_match_is_not_shown(show):
    assert "The Post" not in show(unverified(Match(check("False"), Relation.RELATED, 0.1)))


def test_x_gives_no_label_for_a_statement_that_it_cannot_quote_fairly():
    statement = "That fares doubled, " + "as thousands have said, " * 8 + "is not the case."
    text = x.reply_text(
        unverified(Match(check("True", statement=statement), Relation.RELATED, 0.6))
    )
    assert "True" not in text and "https://post.example.com/fares" in text


def test_json_has_the_label_beside_the_rating(models):
    [found] = as_json(judged(models, check("Four Pinocchios")))["matches"]
    assert (found["ruling"], found["label"], found["settles"]) == ("false", "Four Pinocchios", True)


def test_a_label_stays_text():
    judgement = unverified(Match(check("[a](http://b.co) @all\n\x1b[2J"), Relation.SAME, 1))
    assert "[a](" not in discord_text(judgement) and "@all" not in discord_text(judgement)
    assert "b.co" not in x.reply_text(judgement) and "@all" not in x.reply_text(judgement)
    assert "\x1b" not in judgement_text(judgement)


_TEXT = st.text(max_size=30).flatmap(lambda text: st.sampled_from([text, text * 40]))
_MATCHES = st.builds(
    Match,
    st.builds(check, _TEXT, st.sampled_from(["AP", "A long name " * 30]), _TEXT),
    st.sampled_from(Relation),
    st.just(0.9),
    loose=st.booleans(),
    obstacle=st.none() | _TEXT,
)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(_MATCHES, max_size=3), st.booleans())
def test_any_near_match_fits(matches, screenshot):
    judgement = replace(unverified(*matches), claim="word " * 200, failed=("search",) * 9)
    assert weight(x.reply_text(judgement, screenshot=screenshot)) <= x.ROOM
    assert card.weight(card.embed(Card(1, judgement, NOW), 1700)) <= 1700
