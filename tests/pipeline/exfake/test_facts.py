import datetime as dt
from dataclasses import replace

import pytest

from pipeline.claims.finder import find_claims
from pipeline.exfake.facts import explained, fact_score, match, ruling
from pipeline.exfake.near import near, summary
from pipeline.exfake.verifier import relation_of
from pipeline.types import Claim, FactCheck, Match, Rating, Relation, Verdict

THEN = dt.date(2019, 5, 3)


def check(statement, rating=Rating.FALSE, **details):
    details = {"speaker": "Dana Whitlock", "published": THEN} | details
    url = details.pop("url", f"https://checks.example/{len(statement)}/{rating}")
    return FactCheck(url, statement, rating, rating or "full-flop", **details)


BRIDGE = check('Says Mayor Rosa Quintero "spent $40 million on a bridge in Elmtown."')


def decided(claim, checks, models):
    claim = Claim(claim) if isinstance(claim, str) else claim
    matches = explained(claim, match(claim, checks, models), models)
    return ruling(claim, matches, models), matches, summary(matches)


@pytest.mark.parametrize(
    "claim",
    [
        BRIDGE.statement,
        "MAYOR ROSA QUINTERO SPENT $40 MILLION ON A BRIDGE IN ELMTOWN!!",
        "mayor rosa quintero spent 40 million on brigde in elmtown",
        "rosa quintero spent $40m on a bridge in elmtown",
        "Forty million dollars was spent on an Elmtown bridge by Mayor Rosa Quintero.",
    ],
)
def test_a_repeat_gets_the_ruling(claim, models):
    ruled, matches, _ = decided(claim, [BRIDGE], models)
    assert ruled.rating is Rating.FALSE
    assert matches[0].relation is Relation.SAME
    assert (ruled.whats_false[0].url, ruled.whats_false[0].date) == (BRIDGE.url, THEN)


@pytest.mark.parametrize(
    "claim",
    [
        "Mayor Rosa Quintero spent $4 million on a bridge in Elmtown.",
        "Mayor Rosa Quintero spent $40 billion on a bridge in Elmtown.",
        "Mayor Tom Abernathy spent $40 million on a bridge in Elmtown.",
        "mayor rosa quintero spent $40 million on a bridge in oakford",
        "Mayor Rosa Quintero spent $40 million on a hospital in Elmtown.",
        "Mayor Rosa Quintero saved $40 million on a bridge in Elmtown.",
        "Mayor Tom Abernathy did not spend $40 million on a bridge in Elmtown.",
        "Rosa Quintero is the mayor of Elmtown.",
        "There is a bridge in Elmtown.",
    ],
)
def test_a_near_miss_is_only_related(claim, models):
    ruled, matches, _ = decided(claim, [BRIDGE], models)
    assert ruled is None
    assert matches[0].relation is Relation.RELATED
    assert fact_score(matches) == 50


@pytest.mark.parametrize(
    ("rating", "verdict"),
    [
        (Rating.PANTS_FIRE, Verdict.TRUE),
        (Rating.FALSE, Verdict.TRUE),
        (Rating.HALF_TRUE, None),
        (Rating.TRUE, Verdict.FALSE),
    ],
)
def test_a_denial_turns_a_clear_ruling_round(rating, verdict, models):
    denial = "Mayor Rosa Quintero didn't spend $40 million on a bridge in Elmtown."
    ruled, matches, note = decided(denial, [replace(BRIDGE, rating=rating)], models)
    assert matches[0].relation is Relation.DENIES
    assert (ruled and ruled.rating.verdict) == verdict
    if ruled:
        assert f"denies a statement that PolitiFact rated {rating.label}" in ruled.note
    else:
        assert note.startswith("PolitiFact rated an opposing statement Half True")


@pytest.mark.parametrize(
    ("claim", "verdict"),
    [
        ("quintero blew 40 mil on that elmtown bridge", Verdict.FALSE),
        (
            "The story of Quintero spending $40 million on an Elmtown bridge is made up",
            Verdict.TRUE,
        ),
    ],
)
def test_chat_wording_gets_the_ruling_or_its_opposite(claim, verdict, models):
    assert decided(claim, [BRIDGE], models)[0].rating.verdict is verdict


def test_a_claim_about_the_speaker_meets_their_own_words(models):
    checks = [check('"I have settled eleven lawsuits."')]
    assert decided("Whitlock settled eleven lawsuits", checks, models)[0].rating is Rating.FALSE
    assert decided("Quintero settled eleven lawsuits", checks, models)[0] is None


def test_a_retelling_may_drop_the_rhetoric(models):
    checks = [check('"I have fixed six unfixable bridges."')]
    assert decided("Whitlock fixed six bridges", checks, models)[0].rating is Rating.FALSE


@pytest.mark.parametrize("opener", ["BREAKING NEWS: ", "Just in: ", "Wow! ", "Did you know that "])
def test_a_pasted_statement_gets_its_ruling_though_its_opener_is_dropped(opener, models):
    rated = check(f"“{opener}Elmtown has closed all of its libraries.”")
    [claim] = find_claims(rated.statement, "", models).claims
    ruled, [found], _ = decided(claim.text, [rated], models)
    assert (ruled.rating, found.probability) == (Rating.FALSE, 1)


def test_what_happened_under_someone_is_not_what_they_inherited(models):
    checks = [check('Unemployment "was 8% when I came to office."')]
    assert decided("Unemployment hit 8 percent under Dana Whitlock", checks, models)[0] is None


def test_a_plainly_similar_ruling_is_shown_but_not_lent(models):
    claim = "Mayor Rosa Quintero spent $40 million on a hospital in Elmtown."
    ruled, matches, _ = decided(claim, [BRIDGE], models)
    assert (ruled, [found.check for found in near(matches)]) == (None, [BRIDGE])
    assert not near(decided("Elmtown has a new bakery.", [BRIDGE], models)[1])


@pytest.mark.parametrize("claim", ["I did not raise tolls.", "no i did not raise tolls"])
def test_an_opening_no_makes_no_other_statement(claim, models):
    _, matches, _ = decided(claim, [check('"No, I did not raise tolls."')], models)
    assert (matches[0].settles, matches[0].probability) == (True, 1)


def test_a_figure_at_one_time_is_not_that_figure_at_another(models):
    checks = [check('Vacancies were "8% when I took office."')]
    assert decided("Vacancies hit 8 percent under Dana Whitlock", checks, models)[0] is None


def test_a_denial_needs_no_word_of_negation(models):
    _, matches, _ = decided("Acid rain is real.", [check("Acid rain is a hoax.")], models)
    assert (matches[0].relation, matches[0].opposed) == (Relation.DENIES, True)


@pytest.mark.parametrize(
    ("claim", "relation"),
    [
        ("elmtown shut its library", Relation.SAME),
        ("Elmtown did not close its library.", Relation.DENIES),
        ("Elmtown closed its swimming pool.", Relation.RELATED),
    ],
)
def test_two_claims_can_be_compared_with_no_ruling(claim, relation, models):
    assert relation_of(claim, "Elmtown closed its library.", models) is relation


def test_contradicting_a_false_statement_does_not_make_a_claim_true(models):
    checks = [check("Rosa Quintero was born in Peru.")]
    assert decided("Rosa Quintero was born on Mars.", checks, models)[0] is None


def test_a_true_statement_does_not_carry_what_is_added_to_it(models):
    claim = "Mayor Rosa Quintero spent $40 million on a bridge in Elmtown and took bribes for it."
    assert decided(claim, [replace(BRIDGE, rating=Rating.TRUE)], models)[0] is None


def test_saying_that_someone_said_a_false_thing_is_not_false(models):
    checks = [check("Elmtown's tap water causes baldness.")]
    claim = "Dana Whitlock said that Elmtown's tap water causes baldness."
    assert decided(claim, checks, models)[0] is None


def test_a_flip_rating_lends_nothing(models):
    ruled, matches, _ = decided("On toll roads.", [check("On toll roads.", None)], models)
    assert ruled is None
    assert fact_score(matches) == 50


def test_an_old_ruling_does_not_settle_a_claim_about_now(models):
    checks = [check("Unemployment in Elmtown is 9 percent right now.", Rating.TRUE)]
    text = checks[0].statement
    assert decided(Claim(text, date=THEN), checks, models)[0].rating is Rating.TRUE
    ruled, _, note = decided(Claim(text, date=dt.date(2026, 1, 1)), checks, models)
    assert ruled is None
    assert "3 May 2019" in note


def test_an_old_ruling_does_not_settle_a_present_figure(models):
    rated = check("The unemployment rate is 3.5%.", Rating.TRUE)
    assert decided(Claim(rated.statement, date=THEN), [rated], models)[0].rating is Rating.TRUE
    ruled, _, note = decided(Claim(rated.statement, date=dt.date(2026, 1, 1)), [rated], models)
    assert ruled is None
    assert "another time" in note


def test_last_month_s_ruling_does_not_settle_today(models):
    rated = check("Elmtown closed its schools today.", Rating.TRUE)
    claim = Claim(rated.statement, date=THEN + dt.timedelta(days=30))
    assert decided(claim, [rated], models)[0] is None


def test_a_lasting_myth_keeps_its_old_ruling(models):
    rated = check("Climate change is a hoax.")
    claim = Claim(rated.statement, date=dt.date(2026, 1, 1))
    assert decided(claim, [rated], models)[0].rating is Rating.FALSE


def test_an_old_ruling_still_settles_a_claim_about_the_past(models):
    claim = Claim(BRIDGE.statement, date=dt.date(2026, 1, 1))
    assert decided(claim, [BRIDGE], models)[0].rating is Rating.FALSE


def test_conflicting_rulings_settle_nothing_unless_the_date_picks_one(models):
    later = check(BRIDGE.statement, Rating.TRUE, published=dt.date(2023, 2, 1))
    ruled, _, note = decided(BRIDGE.statement, [BRIDGE, later], models)
    assert ruled is None
    assert note.startswith("Rulings differ")
    dated = Claim(BRIDGE.statement, date=dt.date(2023, 1, 20))
    ruled, matches, note = decided(dated, [BRIDGE, later], models)
    assert (ruled.rating, matches[0].check) == (Rating.TRUE, later)
    assert "False on 3 May 2019" in note


@pytest.mark.parametrize(
    ("rating", "differs"), [(Rating.TRUE, False), (Rating.HALF_TRUE, True), (Rating.FALSE, True)]
)
def test_a_ruling_on_the_opposite_statement_agrees_where_its_rating_is_opposite(rating, differs):
    settling = Match(check("The bridge is safe.", Rating.FALSE), Relation.SAME, 1, settles=True)
    opposite = Match(check("The bridge is not safe.", rating), Relation.DENIES, 1, opposed=True)
    assert near([settling, opposite]) == [opposite] * differs


def test_i_means_the_speaker(models):
    checks = [check("I have never voted to raise taxes.")]
    text = checks[0].statement
    assert decided(Claim(text, "Whitlock"), checks, models)[0].rating is Rating.FALSE
    assert decided(Claim(text, "Rosa Quintero"), checks, models)[0] is None


def test_at_most_five_matches_and_one_that_settles(models):
    checks = [replace(BRIDGE, url=f"u{n}", published=THEN + dt.timedelta(n)) for n in range(8)]
    matches = match(Claim(BRIDGE.statement), checks, models)
    assert [found.settles for found in matches] == [True, False, False, False, False]
    assert matches[0].check.url == "u7"


def test_a_word_for_word_repeat_calls_no_model(models):
    before = models.computed
    only = check("Pellmouth dredged its harbour 14 times.")
    assert decided(only.statement.lower(), [BRIDGE, only], models)[0].rating is Rating.FALSE
    assert models.computed == before
