import datetime as dt

import pytest

from pipeline.exfake.entity import Official, weigh_posts
from pipeline.exfake.highlights import MOST_TRIED, decisive_words
from pipeline.exfake.linking import entities, shipped_accounts
from pipeline.models import Models
from pipeline.types import Account, Claim, Post, Verdict

NOON = dt.datetime(2026, 3, 2, 12, tzinfo=dt.UTC)
CLOSING = "Elmtown Transit is closing the Harbour line."


def weighed(claim, text, models, author="Elmtown Transit", date=None):
    post = Post("bluesky", "transit", "1", text, NOON, "https://posts.example/1", author)
    return weigh_posts(Claim(claim, date=date), [post], models)


@pytest.mark.parametrize(
    "denial",
    [
        "We are not closing the Harbour line.",
        "Reports that the Harbour line is closing are false. Trains run as usual.",
    ],
)
def test_a_denial_counts_against_and_is_cited_but_settles_nothing(denial, models):
    official = weighed(CLOSING, denial, models)
    assert (official.score, official.verdict) == (0, None)
    [line] = official.whats_false
    assert denial in line.text
    assert (line.url, line.date) == ("https://posts.example/1", NOON.date())


def test_a_denial_from_long_before_the_claim_does_not_count(models):
    later = dt.date(2028, 1, 1)
    assert weighed(CLOSING, "We are not closing the Harbour line.", models, date=later).score == 50


def test_an_account_never_confirms_its_own_claim_about_the_world(models):
    claim = "Elmtown Transit has the safest buses in the country."
    official = weighed(claim, "We have the safest buses in the country!", models)
    assert (official.score, official.verdict, official.whats_true) == (50, None, ())
    assert len(official.lines) == 1


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("Mayor Quintero tweeted that the new bridge is a waste of money.", Verdict.TRUE),
        ("Rosa Quintero called the new bridge a waste of money.", Verdict.TRUE),
        ("Quintero never said the new bridge is a waste of money.", Verdict.FALSE),
        ('"The new bridge is a total waste of money," Rosa Quintero said.', Verdict.TRUE),
        ("According to Quintero, the new bridge is a waste of money.", Verdict.TRUE),
        ("Quintero complained that the new bridge wastes money.", Verdict.TRUE),
        ("Quintero denied that the new bridge is a waste of money.", None),
        ("It is false that Rosa Quintero said the new bridge is a waste of money.", None),
        ("Luis Quintero said the new bridge is a waste of money.", None),
        ("Quintero's rival said the new bridge is a waste of money.", None),
        ("Quintero said the new bridge is not a waste of money.", None),
        ("Quintero said the new school is a waste of money.", None),
    ],
)
def test_a_post_settles_that_its_owner_said_it(claim, verdict, models):
    post = "The new bridge is a total waste of money."
    assert weighed(claim, post, models, "Rosa Quintero").verdict is verdict


@pytest.mark.parametrize(
    "post",
    [
        "Tom Abernathy says the new bridge is a waste of money.",
        'The Courier prints "the new bridge is a waste of money". How dishonest. Not my words!',
        'They claim I said "the new bridge is a waste of money". I never did.',
        '"The new bridge is a waste of money." —@TomAbernathy',
        '"The new bridge is a waste of money." #Debate',
    ],
)
def test_reporting_or_disowning_words_is_not_saying_them(post, models):
    claim = "Quintero said the new bridge is a waste of money."
    assert weighed(claim, post, models, "Rosa Quintero").verdict is None


@pytest.mark.parametrize(
    ("post", "verdict"),
    [
        ("If elected, I will close the airport.", Verdict.TRUE),
        ('"I will close the airport." —Rosa on her plans', Verdict.TRUE),
        ("Tom Abernathy will close the airport. I won't let him.", None),
    ],
)
def test_a_promise_is_its_makers_alone(post, verdict, models):
    claim = "Quintero promised she would close the airport."
    assert weighed(claim, post, models, "Rosa Quintero").verdict is verdict


@pytest.mark.parametrize(
    "post", ["We are not raising fares this year.", "We are not closing the Airport line.", ""]
)
def test_a_post_about_something_else_scores_50(post, models):
    official = weighed(CLOSING, post, models)
    assert (official.score, official.whats_false) == (50, ())


def test_an_old_post_does_not_show_what_was_said_today(models):
    claim, post = "Quintero said the bridge is shut today.", "The bridge is shut today."
    for day, verdict in ((NOON.date(), Verdict.TRUE), (dt.date(2027, 1, 1), None)):
        assert weighed(claim, post, models, "Rosa Quintero", day).verdict is verdict


def test_no_posts_score_50(models):
    assert weigh_posts(Claim(CLOSING), [], models) == Official(50)


@pytest.fixture
def untagged():
    bare = Models()
    bare.tagger = None
    return bare


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("President Trump's order hit the CDC", {"Donald Trump", "Centers for Disease Control"}),
        ("trump met bernie sanders", {"Donald Trump", "Bernie Sanders"}),
        ("Ask @NASA", {"National Aeronautics"}),
        ("The WHO banned salt", {"World Health"}),
        ("Clinton sold uranium", set()),
        ("Melania Trump and Donald Trump Jr. left", set()),
        ("People who play Bridge trump with hearts", set()),
    ],
)
def test_the_directory_links_clear_names_without_the_statistical_model(text, names, untagged):
    linked = {a.name for a in entities(text, shipped_accounts(), untagged).accounts}
    assert len(linked) == len(names)
    assert all(name.startswith(tuple(names)) for name in linked)


def test_two_people_with_one_name_link_to_nobody(untagged):
    twins = [Account("Pat Lee", "x", f"lee{n}", wikidata=f"Q{n}") for n in (1, 2)]
    assert entities("Pat Lee resigned", twins, untagged).accounts == ()
    assert entities("Pat Lee resigned", twins[:1], untagged).accounts == (twins[0],)


def test_names_outside_the_directory_are_left_for_wikidata(models):
    if models.tagger is None:
        pytest.skip("spaCy's en_core_web_sm is not installed")
    found = entities("Angela Merkel told Clinton that NASA lied.", shipped_accounts(), models)
    assert found.unlinked == ("Angela Merkel",)


def test_the_negation_is_a_decisive_word(models):
    text = "The mayor said on Monday that Elmtown has not banned bicycles."
    spans = decisive_words("Elmtown has banned bicycles.", text, models)
    assert "not" in [text[start:end] for start, end in spans]


def test_a_long_text_costs_no_more_to_highlight(models):
    text = "Council met about drains again. " * 90 + "Oakford never banned scooters."
    before = models.computed
    spans = decisive_words("Oakford banned scooters.", text, models)
    assert "never" in [text[start:end] for start, end in spans]
    assert models.computed - before <= MOST_TRIED + 1
