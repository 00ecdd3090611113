"""The pure renderers: what a card says, and that any text fits and pings nobody."""

import datetime as dt
import re
from dataclasses import replace

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from yarl import URL

from bot.court.types import (
    Act,
    Answer,
    Card,
    Cause,
    Dispute,
    Entry,
    Exhibit,
    Grounds,
    History,
    Look,
    NewRuling,
    Override,
    Person,
    Request,
    Route,
    Standing,
    Update,
    Viewer,
)
from bot.discord.render import card, messages, panels
from bot.discord.render.markup import size
from pipeline.types import Basis, FactCheck, Judgement, Line, Match, Rating, Relation, Verdict

NOW = dt.datetime(2026, 3, 9, 12, tzinfo=dt.UTC)
HOUR = dt.timedelta(hours=1)
REQUEST = Request("1", Viewer(Person("discord", "7")), "text")
FARES = Line("A fare rose to $3.00.", "https://transit.example/fares", dt.date(2026, 3, 2))
ROUTES = Line("Four night routes still run.", "https://paper.example/a", source="paper.example")
HALF = Judgement(
    "The city doubled bus fares and cut every night route.",
    Verdict.HALF,
    Rating.HALF_TRUE,
    58,
    basis=Basis.EVIDENCE,
    whats_true=(FARES,),
    whats_false=(ROUTES,),
    sources=5,
)
CHECK = FactCheck(
    "https://www.politifact.com/a/", "Fares doubled.", Rating.FALSE, published=dt.date(2014, 5, 3)
)


def drawn(judgement=HALF, **more):
    return card.embed(Card(12, judgement, NOW, **more))


def fields(embed):
    return {field.name: field.value for field in embed.fields}


def test_the_card_gives_the_verdict_both_sides_and_the_timeline():
    looks = (
        Look(NOW, Verdict.FALSE, Rating.MOSTLY_FALSE, 44),
        Look(NOW + HOUR, Verdict.HALF, Rating.HALF_TRUE, 58),
    )
    shown = drawn(timeline=looks, next_look=NOW + 24 * HOUR)
    assert shown.title == "Half True · estimate from 5 sources"
    assert shown.description == f"> {HALF.claim}"
    assert fields(shown) == {
        "What's true": f"• {FARES.text} [transit.example, 2 Mar 2026]({FARES.url})",
        "What's false": f"• {ROUTES.text} [paper.example]({ROUTES.url})",
        "Confidence": "44 at first → 58 after 1 h → next look <t:1773144000:R> "
        "(0 = false, 100 = true)",
    }


def test_an_unverified_card_does_not_pose_as_a_verdict():
    unverified = Judgement("It rained.", Verdict.UNVERIFIED, confidence=30, failed=("Wikipedia",))
    shown = drawn(unverified, timeline=(Look(NOW, Verdict.UNVERIFIED, None, 30),))
    assert "%" not in str(shown.to_dict())
    assert shown.colour.value == card.GREY
    assert "Could not reach: Wikipedia." in shown.description
    assert fields(shown)["What's true"] == fields(shown)["What's false"] == "*Nothing found.*"


def test_a_paraphrase_is_marked_and_not_put_in_quotation_marks():
    match = Match(replace(CHECK, paraphrased=True), Relation.SAME, 0.99, settles=True)
    rated = fields(drawn(replace(HALF, matches=(match,))))["The statement that was rated"]
    assert rated == f"Fares doubled. *(paraphrase)* [politifact.com]({CHECK.url})"


def test_an_old_ruling_is_shown_with_its_date_as_not_settling_the_claim():
    far = Match(replace(CHECK, statement="Cats vote."), Relation.RELATED, 0.001)
    shown = drawn(replace(HALF, matches=(Match(CHECK, Relation.SAME, 0.9), far)))
    related = fields(shown)["Related fact-checks, which do not settle this claim"]
    assert "PolitiFact rated this statement False on 3 May 2014" in related
    assert "Cats" not in related
    assert "PolitiFact" not in shown.title


def test_generated_prose_is_marked():
    shown = drawn(replace(HALF, whats_true=(replace(FARES, generated=True),)))
    assert "AI-written" in fields(shown)["What's true"]
    assert "AI-written" not in fields(shown)["What's false"]


def test_a_source_cannot_lend_its_name_to_another_site():
    forged = Line("It is so.", "https://evil.example/", source="bbc.com")
    assert card.citation(forged, 600) == "(bbc.com) [evil.example](https://evil.example/)"


def test_a_long_rationale_is_shortened_at_a_sentence_and_keeps_its_citations():
    long = " ".join(f"Fare number {n} rose in the spring." for n in range(90))
    lines = (replace(FARES, text=long), replace(ROUTES, text=long))
    first, second = fields(drawn(replace(HALF, whats_true=lines)))["What's true"].split("\n")
    assert first.endswith(f"in the spring. … [transit.example, 2 Mar 2026]({FARES.url})")
    assert second.endswith(f"in the spring. … [paper.example]({ROUTES.url})")


def test_a_correction_says_that_a_person_made_it_and_claims_no_confidence():
    shown = drawn(override=Override(Rating.TRUE, "See the budget.", NOW, "https://city.example/b"))
    assert shown.title == "True · corrected by a moderator"
    assert "See the budget. [city.example](https://city.example/b)" in shown.description
    assert "%" not in str(shown.to_dict())


def test_a_flipped_verdict_is_announced_as_a_correction():
    before = Look(NOW, Verdict.FALSE, Rating.PANTS_FIRE, 10)
    said = messages.update(Update(Card(12, HALF, NOW), before, Cause.STEP), Route.DM)
    assert said.content == "**Correction:** this was False, and is now Half True."


def test_a_ruling_with_an_unknown_label_is_not_shown_as_true():
    odd = replace(CHECK, rating=None, ruling="True, in a way")
    shown = messages.new_ruling(NewRuling(odd, "fares")).embeds[0]
    assert "rated this “True, in a way”" in shown.title
    assert shown.colour.value == card.GREY


PIECES = [
    "@everyone",
    "@every@everyoneone",
    "<@123456789012345678>",
    "[bbc.com](https://evil.example)",
]
PIECES += ["\\", "*", "_", "😀", "`", "\n", " word ", ". Next", "]", "(", "x"]
texts = st.builds(
    lambda pieces, times: "".join(pieces) * times,
    st.lists(st.sampled_from(PIECES) | st.text(max_size=4), min_size=1, max_size=5),
    st.sampled_from([1, 9, 400]),
)
urls = st.builds(
    lambda host, path, length: f"https://{'a' * host}.example/{(path * length)[:length]}",
    st.sampled_from([1, 63]),
    st.sampled_from(["a", ")", "é", "](https://evil.example)"]),
    st.sampled_from([0, 100, 190, 590, 900, 3000]),
)
days = st.just(dt.date(2026, 12, 25))
lines = st.builds(Line, texts, urls | st.none(), days, texts, st.booleans())
checks = st.builds(
    FactCheck,
    urls,
    texts,
    st.sampled_from(Rating),
    speaker=texts,
    published=days,
    publisher=texts,
    paraphrased=st.booleans(),
)


def some(strategy, most):
    return st.builds(lambda one, n: (one,) * n, strategy, st.sampled_from([most, 1, 0]))


judgements = st.builds(
    Judgement,
    texts,
    st.just(Verdict.HALF),
    st.sampled_from([Rating.HALF_TRUE, None]),
    whats_true=some(lines, 6),
    whats_false=some(lines, 6),
    matches=some(st.builds(Match, checks, st.sampled_from(Relation), st.just(1), st.booleans()), 5),
    failed=some(texts, 3),
    note=texts,
)
cards = st.builds(
    Card,
    st.just(10**12),
    judgements,
    st.just(NOW),
    timeline=some(st.just(Look(NOW, Verdict.UNVERIFIED, None, 50)), 30),
    next_look=st.just(NOW),
    override=st.none() | st.builds(Override, st.just(Rating.TRUE), texts, st.just(NOW), urls),
    speaker=texts,
    source_url=urls,
)
roomy = settings(suppress_health_check=list(HealthCheck))


def assert_harmless(message):
    """Within Discord's documented limits, with no ping, and no link that hides its site."""
    assert size(message.content) <= 2000
    assert sum(map(card.weight, message.embeds)) <= 6000
    shown = [message.content]
    for embed in message.embeds:
        assert size(embed.title) <= 256
        assert size(embed.description) <= 4096
        assert len(embed.fields) <= 25
        assert all(0 < size(field.value.strip()) <= 1024 for field in embed.fields)
        shown += [embed.title, embed.description, *(field.value for field in embed.fields)]
    for text in shown:
        assert not re.search(r"@(everyone|here|123456789012345678)", text)
        tokens = MarkdownIt("commonmark").parseInline(text)[0].children
        for token, label in zip(tokens, tokens[1:], strict=False):  # noqa: RUF007
            if token.type == "link_open":
                host = URL(token.attrs["href"]).host
                assert host != "evil.example"
                assert host.endswith(label.content.partition(",")[0].removeprefix("…"))
    assert message.fields()["allowed_mentions"].to_dict() == {"parse": []}


@roomy
@given(cards, st.integers(0, 3), texts, texts)
def test_any_answer_fits_and_pings_nobody(one, count, note, read):
    message = messages.answer(Answer(REQUEST, (one,) * count, note=note, read=read))
    assert_harmless(message)
    for embed in message.embeds[1:]:
        assert {"What's true", "What's false"} <= set(fields(embed))


@settings(roomy, max_examples=15)
@given(cards, checks, texts, urls, lines)
def test_any_other_message_fits_and_pings_nobody(one, check, text, url, line):
    entries = (Entry(NOW, 50, text, text),) * 9
    history = History(text, "site", Standing(50, 9), {text: Standing(50, 9)}, entries, ())
    for message in (
        messages.update(
            Update(one, Look(NOW, Verdict.TRUE, Rating.TRUE, 90), Cause.STEP), Route.DM
        ),
        messages.new_ruling(NewRuling(check, text)),
        messages.dispute(Dispute(one, REQUEST.asker.person, text, url)),
        panels.evidence(Grounds(one, (Exhibit(line, "for", ((0, 3),)),) * 30)),
        panels.checks([one] * 20),
        panels.audit([Act(NOW, "7", "dispute", 1, text)] * 20),
        panels.legitimacy(history, choice=False),
    ):
        assert_harmless(message)
