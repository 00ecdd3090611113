import json

import pytest

from pipeline.claims.finder import FOREIGN, OPEN_QUESTION, find_claims, find_page_claims
from pipeline.claims.types import FoundClaim
from pipeline.limits import CLAIM_CHARS, TEXT_CHARS, Refused
from pipeline.models import Models
from pipeline.types import Verdict

CLAIM = "Northfield's council did not close 14 schools."
ARTICLE = """\
NORTHFIELD (AP) — Northfield's council voted on Monday to close 14 schools by next summer.
It was a long and miserable evening. What a mess.
Advertisement
The council voted to close 14 Northfield schools by next summer, officials said on Monday.
Mayor Ana Ruiz defended the plan. She said that the closures will save $32 million a year.
Sign up for our newsletter to get the best of our journalism in your inbox.
Meanwhile, enrolment in Northfield's schools has fallen by 18% since 2015.
Nobody knows what the future holds. We must all hope for the best.
Share this story with your friends and tell us what you think in the comments below.
"""


@pytest.fixture
def claims(models):
    return lambda text, context="": [c.text for c in find_claims(text, context, models).claims]


@pytest.mark.parametrize(
    "text",
    [
        CLAIM,
        "The Northfield pool opens at 7 on weekdays.",
        "Water boils at 100 C",
        "Wi-Fi causes headaches.",
        "Koalas are bears.",
        "Northfield raised parking fines and shut two clinics.",
        "Well water in Northfield contains radon.",
        "WHO says measles is airborne.",
        "Will Smith won an Oscar in 2022.",
        "It is illegal to keep ferrets in Northfield.",
        "It is not true that Northfield closed 14 schools.",
        "Congress passed the CARES Act in 2020.",
        "Ruiz says she cut taxes. But the county's levy has gone up by $12 million.",
        "Northfield doubled its fines. It also shut two clinics.",
        'Says Gov. Hale "raised tuition 40 percent. Crime went up too."',
        "They found asbestos in Northfield's town hall.",
        "The ruling in NASA ET AL., v. Ruiz was a setback for landlords.",
    ],
)
def test_a_plain_statement_passes_through_whole(text, models):
    assert find_claims(text, "", models).claims == (FoundClaim(text),)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "🔥🔥 #news @everyone",
        "evening, lovely people!",
        "thank you so much bot",
        "Liver and onions is revolting.",
        "Northfield's mayor is a moron.",
        "I think summer holidays are the best",
        "the council should be ashamed of itself",
        "write me a song about frogs",
        "can you help me with my homework?",
        "my computer is like 300 years old lmao",
    ],
)
def test_talk_is_no_claim(text, models):
    found = find_claims(text, "", models)
    assert (found.claims, found.verdict) == ((), Verdict.NO_CLAIM)
    assert found.note


@pytest.mark.parametrize(
    "text",
    [
        "NORTHFIELD’S COUNCIL DID NOT CLOSE 14 SCHOOLS!!! 🚨🚨 #breaking @everyone",
        "northfield's council did not close 14 schools",
        "> **Northfield's** _council_ did ||not|| close `14` schools.",
        "“Northfield’s council did NOT close 14 schools.”",
        "North\u200bfield's council did n\u200dot close 14\u00a0schools\ufeff",
        "<@123> <:siren:456> Northfield's council did not close 14 #schools https://t.co/x",
        "@ann @bob BREAKING: #Northfield's council did not close 14 schoolspic.twitter.com/Ab1",
        "[Northfield's council](https://a.example/x) did not\nclose ~~41~~ 14 schools",
        "```text\nNorthfield's council did not close 14 schools\n```",
        "Hi all! omg Northfield's council did not close 14 schools. What a relief!",
        "Northfield's council did not close 14 schools | The Bugle",
        "NORTHFIELD’S COUNCIL did **NOT** close 14 schools",
        "Ｎorthfield's council did not close １４ schools lol",
    ],
)
def test_chat_debris_gives_the_clean_form(text, models):
    assert find_claims(text, "", models).claims == (FoundClaim(CLAIM),)


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("#StormElla over Florida", "Storm Ella over Florida."),
        ("@Norvik CEO Ana Ruiz resigned", "Norvik CEO Ana Ruiz resigned."),
        ("@NASA scientists faked the data", "NASA scientists faked the data."),
        ("@Norvik Confirms 5 New Cases", "Norvik Confirms 5 New Cases."),
        ("#Ashby Mayor signed Bill 7", "Ashby Mayor signed Bill 7."),
        ("@ann Mayor Ruiz signed Bill 7", "Mayor Ruiz signed Bill 7."),
        (">50% of voters back the ban", "More than 50% of voters back the ban."),
        ("Ashby's rents are ⬇️ 5% this year", "Ashby's rents are down 5% this year."),
        ("WIND TURBINES dont cause cancer", "Wind turbines don't cause cancer."),
        ("US BANNED SCOOTERS", "US banned scooters."),
        ("garlic protects u from malaria", "Garlic protects you from malaria."),
        ("Bill 7, a.k.a. Ana's Law, was vetoed.", "Bill 7, a.k.a. Ana's Law, was vetoed."),
    ],
)
def test_a_tag_or_sign_that_carries_meaning_is_kept(text, cleaned, claims):
    assert claims(text) == [cleaned]


def test_a_handle_that_may_be_the_subject_is_kept_for_matching_only(models):
    found = find_claims("@norvik Model 9 is being recalled", "", models)
    assert found.claims == (FoundClaim("Model 9 is being recalled."),)
    assert found.cleaned == "norvik Model 9 is being recalled."


def test_figures_keep_their_value(claims):
    text = "Rents rose 2½ times, 1/3 of flats cost $1,500 and it was -5 degrees."
    assert claims(text) == [text.replace("2½", "2 1/2")]


def test_names_get_their_capitals_back(claims):
    assert claims("TRUMP MET THE FBI AT THE WHITE HOUSE") == [
        "Trump met the FBI at the White House."
    ]


@pytest.mark.parametrize(
    ("question", "statement"),
    [
        ("did the mayor of ashby really veto bill 7", "The mayor of Ashby vetoed bill 7."),
        ("Did the council not close 14 schools?", "The council did not close 14 schools."),
        ("Didn't Northfield ban scooters?", "Northfield banned scooters."),
        ("Why didn't Ruiz sign the budget?", "Ruiz did not sign the budget."),
        ("Did the tax cut increase wages?", "The tax cut increased wages."),
        ("Did Ruiz raise fines and close clinics?", "Ruiz raised fines and closed clinics."),
        ("Does Northfield tap water contain radon?", "Northfield tap water contains radon."),
        ("Has the city council approved the budget?", "The city council has approved the budget."),
        ("Is Lyon the capital of France?", "Lyon is the capital of France."),
        ("Are flu vaccines safe for children?", "Flu vaccines are safe for children."),
        ("is there radon in the water??", "There is radon in the water."),
        ("Just curious: is there any radon in milk?", "There is some radon in milk."),
        ("Did Ashby ban scooters or not", "Ashby banned scooters."),
        ("Can dogs eat onions?", "Dogs can eat onions."),
        ("Was Ana Ruiz Arrested for Fraud?", "Ana Ruiz was arrested for fraud."),
    ],
)  # fmt: skip
def test_a_question_becomes_the_statement_that_it_asks_about(question, statement, models):
    assert find_claims(question, "", models).claims == (FoundClaim(statement, endorsed=False),)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<@5> was arrested for shoplifting", "@member was arrested for shoplifting."),
        (
            "Is the 900,000 furloughed figure in this right?",
            "The 900,000 furloughed figure in this is right.",
        ),
        ("Has the bridge reopened yet?", None),
        ("Did anyone survive the crash at Elm Bridge?", None),
        ("Is the number quoted, 4.1%, correct?", "The number quoted, 4.1%, is correct."),
    ],
)
def test_a_message_is_rewritten_soundly_or_not_at_all(text, shown, claims):
    assert claims(text) == [shown or text]


@pytest.mark.parametrize(
    "frame",
    [
        "yo is it true that {}??",
        "can you check if {} pls",
        "true or false: {}",
        "{}, right?",
        "{}. Is that real?",
        "my cousin told me {}",
        "I heard that {} lol",
        "heard {}, is that right",
        "any truth to the rumour that {}?",
        "isn't it true that {}?",
        '"{}" is a myth.',
        "People keep saying that {}. That's just not true.",
        "> {}\nthis is fake news",
        '"{}." No, it didn\'t.',
        "{} #FakeNews",
    ],
)
def test_asking_about_or_debunking_a_claim_is_not_making_it(frame, models):
    found = find_claims(frame.format("Northfield closed 14 schools"), "", models)
    assert found.claims == (FoundClaim("Northfield closed 14 schools.", endorsed=False),)


@pytest.mark.parametrize("text", ["Who closed the schools?", "In your town, how many closed?"])
def test_an_open_question_is_told_what_to_do(text, models):
    assert find_claims(text, "", models).note == OPEN_QUESTION


@pytest.mark.parametrize(
    "remark",
    ["", "is this true?", "This can't be real", "Are these numbers correct?", "fact check"],
)
def test_a_remark_that_only_points_asks_about_the_message_above(remark, models):
    assert find_claims(remark, CLAIM, models).claims == (FoundClaim(CLAIM, False),)


@pytest.mark.parametrize(
    ("context", "text", "claim"),
    [
        ("Ana Ruiz received the budget.", "did she veto it?", "Ana Ruiz vetoed the budget."),
        ("Ashby's tunnel opened today", "It cost $9 million.", "Ashby's tunnel cost $9 million."),
        ("Ana Ruiz tested the tap water.", "It contains radon.", "The tap water contains radon."),
        ("What about Peter Hale?", "His firm paid no tax.", "Peter Hale's firm paid no tax."),
    ],
)  # fmt: skip
def test_pronouns_are_resolved_from_the_context(context, text, claim, claims):
    assert claims(text, context) == [claim]


@pytest.mark.parametrize(
    ("context", "text", "pronoun"),
    [
        ("", "They agreed to demolish it.", "they"),
        ("", "The governor vetoed it.", "it"),
        ("", "That was banned last week.", "that"),
        ("The tunnel is closed.", "He resigned on Friday.", "he"),
        ("Peter Hale met John Brooks.", "He was arrested on Friday.", "he"),
    ],
)
def test_a_pronoun_that_nothing_explains_is_asked_about(context, text, pronoun, models):
    found = find_claims(text, context, models)
    assert (found.claims, found.verdict) == ((), Verdict.UNVERIFIED)
    assert f'"{pronoun}"' in found.note


@pytest.mark.parametrize(
    "text",
    [
        "Il consiglio comunale ha chiuso 14 scuole.",
        "DE GEMEENTERAAD HEEFT VEERTIEN SCHOLEN GESLOTEN",
        "Совет закрыл 14 школ",
        "市议会关闭了14所学校",
    ],
)
def test_another_language_gets_a_plain_message(text, models):
    found = find_claims(text, "", models)
    assert (found.claims, found.note, found.verdict) == ((), FOREIGN, Verdict.UNVERIFIED)


@pytest.mark.parametrize(
    "text",
    [
        "ok",
        "ngl biden finna ban tiktok fr",
        "José María Aznar visited São Paulo",
        "5G causes covid",
    ],
)
def test_short_or_odd_english_is_not_taken_for_another_language(text, models):
    assert not find_claims(text, "", models).foreign


def test_independent_claims_are_kept_apart_up_to_three(claims):
    listed = [
        "Northfield closed 14 schools.",
        "The moon is hollow.",
        "Garlic cures malaria.",
        "Brazil has left the UN.",
    ]
    assert claims(" ".join(listed)) == listed[:3]
    assert claims("\n".join(f"- {claim[:-1]}" for claim in listed)) == listed[:3]


def test_an_article_gives_its_three_distinct_claims(claims):
    main, *others = claims(ARTICLE)
    assert "close 14" in main
    assert "(AP)" not in main
    assert sorted(others) == [
        "Enrolment in Northfield's schools has fallen by 18% since 2015.",
        "Mayor Ana Ruiz said that the closures will save $32 million a year.",
    ]


def test_a_headline_is_the_pages_claim_but_a_parent_message_is_not_the_repliers(claims, models):
    title = "Northfield will shut 14 schools."
    assert find_page_claims(ARTICLE, f"{title[:-1]} | The Bugle", models).claims[0].text == title
    assert title not in claims(ARTICLE, title)


def test_the_model_work_for_a_long_text_is_bounded(models):
    filler = " ".join(
        f"What a lovely day, friend {'a' * (n % 30)}{'b' * (n // 30)}!" for n in range(600)
    )
    before = models.computed
    found = find_claims(f"{filler} {CLAIM}", "", models)
    assert found.claims[0].text == CLAIM
    assert models.computed - before < 150


@pytest.mark.parametrize("size", [CLAIM_CHARS, TEXT_CHARS])
def test_text_past_a_limit_is_refused_before_any_model_loads(size):
    models = Models()
    with pytest.raises(Refused, match=f"the limit is {size:,}"):
        find_claims("tax " * (size // 4 + 1), "", models)
    assert models.computed == 0


def test_the_shared_cases_are_claims_or_not_as_their_verdicts_need(shared, models):
    for line in (shared / "cases" / "claims.jsonl").read_text(encoding="utf-8").splitlines():
        row = json.loads(line)
        found = find_claims(row["claim"], "", models)
        if "no-claim" in row["allowed"]:
            assert (Verdict.UNVERIFIED if found.claims else found.verdict) in row["allowed"], row
        else:
            assert len(found.claims) == 1, row
