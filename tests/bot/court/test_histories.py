import datetime as dt

import pytest

from bot import wording
from pipeline.limits import Refused
from pipeline.types import NEUTRAL, Account, Claim, Rating
from storage.accounts import Accounts
from storage.records import Assertion
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    LIBRARY,
    MOD,
    SIGNED,
    ask,
    card,
    member,
    reports_that_it_was_signed,
    rule,
)

BY_BEN = {"author": BEN.person, "post": "p1"}


async def count(court, viewer=BEN):
    return (await court.histories.member(viewer)).overall.count


async def test_a_post_counts_once_for_its_author_and_never_for_the_asker(court):
    await rule(court)
    for viewer in (ANN, BEN):
        await court.histories.join(viewer)
    assert (await court.histories.member(BEN)).overall.score == NEUTRAL
    for asker in (ANN, MOD):
        await ask(court, BRIDGE, asker, **BY_BEN)
    history = await court.histories.member(BEN)
    assert history.overall.count == 1 and history.overall.score < 37
    assert history.topics == {"transport": history.overall}
    assert history.curve[-1][1] == history.overall.score
    assert await count(court, ANN) == await count(court, member("ben", "elsewhere")) == 0


@pytest.mark.parametrize(
    ("text", "author"),
    [
        (BRIDGE, None),
        (f'"{BRIDGE}" This is false.', BEN.person),
        (f"Is it true that {BRIDGE}?", BEN.person),
    ],
    ids=["forwarded", "debunked", "asked"],
)
async def test_passing_a_claim_on_is_not_held_against_anyone(court, text, author):
    await rule(court)
    await court.histories.join(BEN)
    assert (await card(court, text, BEN, author=author, post="p1")).judgement.rating is Rating.FALSE
    assert await count(court) == 0


@pytest.mark.parametrize(("members", "counted"), [("opt-in", 0), ("everyone", 1)])
async def test_who_is_recorded_without_joining_is_the_operator_s_choice(
    make_court, members, counted
):
    async with make_court(legitimacy={"members": members}) as court:
        await rule(court)
        await ask(court, BRIDGE, **BY_BEN)
        assert await count(court) == counted
        await court.histories.leave(BEN)
        await ask(court, BRIDGE, author=BEN.person, post="p2")
        history = await court.histories.member(BEN)
        assert (history.overall.count, history.entries, history.kept) == (0, (), False)


async def test_with_histories_off_nobody_can_join_and_nothing_is_kept(make_court):
    async with make_court(legitimacy={"members": "off"}) as court:
        with pytest.raises(Refused, match="off"):
            await court.histories.join(BEN)
        await rule(court)
        await ask(court, BRIDGE, **BY_BEN)
        assert (await court.privacy.export(BEN.person))["legitimacy_history"] == []


@pytest.mark.parametrize("viewer", [ANN, MOD])
async def test_nobody_may_see_another_member_s_history(court, viewer):
    with pytest.raises(Refused, match="only to that member"):
        await court.histories.member(viewer, BEN.person)


async def test_a_changed_ruling_corrects_the_history(court):
    await court.histories.join(BEN)
    await rule(court, BRIDGE, Rating.FALSE)
    await ask(court, BRIDGE, **BY_BEN)
    await rule(court, BRIDGE, Rating.TRUE)
    [entry] = (await court.histories.member(BEN)).entries
    assert Rating.of(entry.confidence) is Rating.TRUE


async def test_a_verdict_that_is_only_confirmed_leaves_the_history_alone(online, web):
    await online.histories.join(BEN)
    web.results = reports_that_it_was_signed()
    await ask(online, **BY_BEN)
    before = await online.histories.member(BEN)
    assert before.overall.count == 1
    await rule(online, SIGNED, Rating.MOSTLY_TRUE)
    assert await online.histories.member(BEN) == before


async def test_a_member_s_score_moves_their_own_card_and_is_shown_only_to_them(online, web):
    await online.histories.join(BEN)
    for post, text in enumerate((BRIDGE, LIBRARY)):
        await rule(online, text, Rating.PANTS_FIRE)
        await ask(online, text, author=BEN.person, post=str(post))
    score = (await online.histories.member(BEN)).overall.score
    web.results = reports_that_it_was_signed()
    his, other = await card(online, **BY_BEN), await card(online)
    assert his.judgement.verdict is other.judgement.verdict
    assert his.judgement.confidence <= other.judgement.confidence
    own, public = [await online.cards.grounds(his.id, viewer) for viewer in (BEN, MOD)]
    assert (own.card.judgement.scores.source, own.source_hidden) == (score, False)
    assert (public.card.judgement.scores.source, public.source_hidden) == (NEUTRAL, True)
    recorded = (await online.histories.member(BEN)).entries[-1].confidence
    assert recorded == other.judgement.evidence_confidence


async def test_a_public_figure_s_history_comes_from_earlier_rulings(court):
    for month, text, rating in ((1, BRIDGE, Rating.PANTS_FIRE), (3, LIBRARY, Rating.TRUE)):
        await rule(court, text, rating, speaker="Dana Reyes", published=dt.date(2025, month, 1))
    history = await court.histories.public("reyes")
    assert (history.name, history.kind, history.overall.count) == ("Dana Reyes", "figure", 2)
    assert history.curve[0][1] < history.curve[1][1] == history.overall.score
    said = await court.check(LIBRARY, speaker="Dana Reyes", date=dt.date(2025, 3, 1))
    assert said.judgements[0].scores.source == Rating.PANTS_FIRE.confidence
    with pytest.raises(Refused, match="no rulings"):
        await court.histories.public("Nobody Atall")


async def test_a_post_by_an_official_account_is_weighed_by_its_owner_s_rulings(online, web):
    await rule(
        online, LIBRARY, Rating.PANTS_FIRE, speaker="Dana Reyes", published=dt.date(2020, 1, 1)
    )
    await Accounts(online.db).add([Account("Dana Reyes", "x", "MayorReyes")])
    web.tweets["7"] = ("mayorreyes", BRIDGE)
    linked = await card(online, "https://x.com/mayorreyes/status/7")
    assert (linked.speaker, linked.judgement.scores.source) == ("Dana Reyes", 10)


async def test_a_rated_site_starts_from_its_rating(make_court, clock):
    async with make_court(sources={"prefer_sites": ["paper.example"]}) as court:
        satire = await court.histories.public("https://www.theonion.com/a")
        assert (satire.kind, satire.overall.count, satire.overall.score) == ("site", 0, 10)
        assert "satire" in wording.starting_score(satire.start)
        preferred = await court.histories.public("news.paper.example")
        assert preferred.overall.score == 78 and "operator" in preferred.start.reason
        for site, score in (("paper.example", 78), ("unrated.example", NEUTRAL)):
            made = Assertion(Claim(BRIDGE, source_url=f"https://{site}/a"), "site")
            assert await court.histories.public_legitimacy(made) == score
            assert await court.histories.public_legitimacy(made, clock().date()) == score
        with pytest.raises(Refused, match="neutral"):
            await court.histories.public("unrated.example")
