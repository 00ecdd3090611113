import datetime as dt

import pytest

from pipeline.limits import REPORTS, Refused
from pipeline.types import Basis, Rating, Report, Verdict
from tests.bot.court.scene import (
    BEN,
    BRIDGE,
    LIBRARY,
    OUTSIDER,
    SIGNED,
    ask,
    card,
    reports_that_it_was_signed,
    rule,
)
from tests.fakeweb import article, claim_review

STORY = article(
    "Bridge bill",
    BRIDGE,
    "Readers have been writing in about it all week, and we are grateful for every letter.",
    "We hope that you enjoy the view from the towpath as much as we do on a fine morning.",
)


async def test_each_claim_in_a_message_gets_its_own_verdict(court):
    await rule(court, BRIDGE, Rating.FALSE)
    await rule(court, LIBRARY, Rating.TRUE)
    answer = await ask(court, f"{BRIDGE}\n{LIBRARY}")
    assert [each.judgement.verdict for each in answer.cards] == [Verdict.FALSE, Verdict.TRUE]


async def test_a_linked_page_is_read_once_and_is_no_evidence_for_itself(online, web):
    link = web.serve("/story", STORY)
    web.results = [{"url": link, "title": "Bridge bill", "content": BRIDGE}]
    first = await card(online, f"is this true? {link}")
    await ask(online, f"is this true? {link}", OUTSIDER)
    assert (first.judgement.claim, first.source_url) == (BRIDGE, link)
    assert first.judgement.verdict is Verdict.UNVERIFIED and not first.judgement.whats_true
    assert len(web.asked("/story")) == 1


async def test_a_linked_page_goes_in_its_site_s_history_and_not_in_the_sharer_s(online, web):
    await rule(online)
    await online.histories.join(BEN)
    link = web.serve("/story", STORY)
    await ask(online, link, author=BEN.person, post="p1")
    await ask(online, f"{link}?utm_source=chat", OUTSIDER)
    site = await online.histories.public(web.url)
    assert (site.kind, site.overall.count, site.entries[0].claim) == ("site", 1, "")
    assert (await online.histories.member(BEN)).overall.count == 0


async def test_a_login_wall_gets_no_verdict(online, web):
    wall = web.serve("/wall", article("Log in", "Please enable JavaScript to continue."))
    answer = await ask(online, wall)
    assert not answer.cards and answer.verdict is None
    assert answer.note.startswith("Could not read that link")


async def test_a_claim_beside_a_dead_link_is_still_checked(online, web):
    answer = await ask(online, f"{SIGNED} {web.serve('/gone', status=404)}")
    assert [each.judgement.claim for each in answer.cards] == [SIGNED]
    assert answer.note.startswith("Could not read that link")


async def test_a_link_to_a_fact_check_gives_its_ruling_even_for_a_claim_already_open(online, web):
    assert (await card(online, BRIDGE)).judgement.verdict is Verdict.UNVERIFIED
    link = web.serve("/check", claim_review(BRIDGE, "False"))
    assert (await card(online, link)).judgement.ruling.check.url == link
    assert (await card(online, BRIDGE)).judgement.verdict is Verdict.FALSE


async def test_a_rated_text_is_a_claim_however_much_it_sounds_like_opinion(court):
    text = "I think pineapple on pizza is just wonderful."
    assert (await ask(court, text)).verdict is Verdict.NO_CLAIM
    await rule(court, text)
    assert (await card(court, text)).judgement.basis is Basis.FACT_CHECK


@pytest.mark.parametrize(
    ("remark", "checked"),
    [("is this true?", SIGNED), ("This can't be real", SIGNED), (BRIDGE, BRIDGE)],
)
async def test_a_reply_checks_the_post_unless_it_makes_a_claim_itself(court, remark, checked):
    assert (await card(court, SIGNED, remark=remark)).judgement.claim == checked


async def test_as_of_hides_later_reports_and_rulings(court):
    day = dt.date(2026, 3, 2)
    found = reports_that_it_was_signed()
    reports = [Report(each["content"], each["url"], date=day) for each in found]
    await rule(court, SIGNED, Rating.FALSE, published=day + dt.timedelta(days=5))

    async def verdict(days):
        as_of = day + dt.timedelta(days=days)
        return (await court.check(SIGNED, reports=reports, as_of=as_of)).judgements[0].verdict

    assert [await verdict(days) for days in (-1, 0, 5)] == ["unverified", "true", "false"]


async def test_too_many_reports_are_refused(court):
    with pytest.raises(Refused, match="301 reports"):
        await court.check(SIGNED, reports=[Report("A report.")] * (REPORTS + 1))


async def test_words_too_long_for_a_claim_do_not_cost_the_link_its_check(online, web):
    ramble = "and then we talked about it for ages " * 135
    assert (await card(online, ramble + web.serve("/story", STORY))).judgement.claim == BRIDGE
    with pytest.raises(Refused, match="the limit is 1,000"):
        await online.check(ramble)
