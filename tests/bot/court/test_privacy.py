import datetime as dt
import json
import sqlite3
from contextlib import closing

import pytest

from bot.court.moderation import DISPUTES_A_DAY
from bot.court.types import Answer, Interest, Update
from pipeline.limits import Refused
from pipeline.sources.page import Kind, Page
from pipeline.types import Account, Post, Rating, Verdict
from storage.accounts import Accounts
from storage.posts import Posts
from storage.unowned import ERASED
from tests.bot.court.scene import (
    ANN,
    BEN,
    BRIDGE,
    MOD,
    SIGNED,
    ask,
    card,
    follow,
    later,
    member,
    reports_that_it_was_signed,
    request,
    rule,
)

PICTURE = "https://cdn.example/zebra.png"


def everything(court):
    with closing(sqlite3.connect(court.db.path)) as connection:
        return "\n".join(connection.iterdump())


async def test_a_person_can_take_their_data_and_then_leave_no_trace(court):
    await rule(court)
    await court.moderation.configure(MOD, review_channel="review")
    await court.histories.join(BEN)
    his_post = await card(court, BRIDGE, author=BEN.person, post="p1")
    await ask(court, "Zebediah Quill owns 40 houses in Elmtown.", BEN, key="secret-address")
    await follow(court, his_post)
    await court.subscriptions.add(BEN, Interest.TOPIC, "zebras")
    await court.moderation.dispute(BEN, his_post.id, "Zebediah told me.")
    await later(court, hours=1)

    held = await court.privacy.export(BEN.person)
    assert [name for name, value in held.items() if not value] == [
        "language_model_replies",
        "limits_used",
    ]
    assert "Zebediah Quill" in json.dumps(held)
    assert "secret-address" not in json.dumps(held) and "chat:ann" not in json.dumps(held)

    await court.privacy.erase(BEN.person)
    held = await court.privacy.export(BEN.person)
    assert [use["limit"] for use in held.pop("limits_used")] == ["disputes"]
    assert not any(value for value in held.values() if type(value) is list)
    left = everything(court).lower()
    assert not [trace for trace in ("chat:ben", '"ben"', "'ben'", "zeb") if trace in left]
    assert (await court.cards.get(his_post.id, ANN)).judgement.claim == BRIDGE
    await court.privacy.expire()
    assert not [file for file in court.db.path.parent.iterdir() if b"ebediah" in file.read_bytes()]


async def test_a_public_card_outlives_its_asker_for_as_long_as_someone_follows_it(court, inbox):
    court.attach("chat", inbox)
    first = await card(court, f"{BRIDGE} lol zebra", roles=("zebra-keeper",), context="zebra")
    await follow(court, first)
    await court.privacy.erase(ANN.person)
    await court.drain()
    left = everything(court)
    assert not [trace for trace in ("chat:ann", '"ann"', "zebra") if trace in left]

    await rule(court, first.judgement.claim)
    [update] = inbox.bodies(Update)
    assert (update.card.id, update.card.judgement.verdict) == (first.id, Verdict.FALSE)
    edit = inbox.bodies(Answer)[-1]
    assert edit.replaces and edit.cards == (await court.cards.get(first.id, MOD),)

    await court.subscriptions.clear(BEN.person)
    await court.privacy.expire()
    assert await court.cards.search(MOD) == []


@pytest.mark.parametrize("stake", ["asked", "disputed", "corrected"])
async def test_a_public_card_that_others_rely_on_stands(court, stake):
    await court.moderation.configure(MOD, review_channel="review")
    first = await card(court)
    if stake == "asked":
        await card(court, asker=BEN)
    elif stake == "disputed":
        await court.moderation.dispute(BEN, first.id, "Wrong.")
    else:
        await court.moderation.correct(MOD, first.id, Rating.TRUE, "I was there.")
    await court.privacy.erase(ANN.person)
    assert (await court.cards.get(first.id, MOD)).judgement.claim == SIGNED
    assert (await court.privacy.export(ANN.person))["checks"] == []


async def test_a_public_card_that_nobody_relies_on_is_edited_to_say_that_it_is_gone(court, inbox):
    court.attach("chat", inbox)
    await card(court, key="her-message")
    await card(court, asker=BEN, private=True)
    await court.privacy.erase(ANN.person)
    await court.drain()
    edit = inbox.bodies(Answer)[-1]
    assert (edit.replaces, edit.cards, edit.note) == ("message-1", (), ERASED)
    await court.privacy.expire()
    assert "her-message" not in everything(court)


def show_screenshot(court, monkeypatch, meanwhile=None):
    async def read(image):
        if meanwhile:
            await court.privacy.erase(meanwhile.person)
        return Page(kind=Kind.IMAGE, url=None, text=f"{SIGNED}\n\nLove you, Zebediah!")

    monkeypatch.setattr(court.gatherer, "read_image", read)


@pytest.mark.parametrize("sent_to_the_bot", [False, True])
async def test_a_screenshot_s_text_is_its_sender_s_to_take_and_to_erase(
    court, monkeypatch, sent_to_the_bot
):
    show_screenshot(court, monkeypatch)
    if sent_to_the_bot:
        await ask(court, "", BEN, key="p1", images=(PICTURE,))
    author = None if sent_to_the_bot else BEN.person
    hers = await card(court, "", images=(PICTURE,), author=author, post="p1")
    [post] = (await court.privacy.export(BEN.person))["posts_checked"]
    assert "Zebediah" in post["screenshot"] and PICTURE in post["images"]
    await court.privacy.erase(BEN.person)
    assert "zeb" not in everything(court).lower()
    assert (await court.cards.get(hers.id, ANN)).judgement.claim == SIGNED


async def test_an_author_s_erasure_holds_for_a_check_that_was_under_way(court, monkeypatch):
    show_screenshot(court, monkeypatch, meanwhile=BEN)
    answer = await ask(court, "", images=(PICTURE,), author=BEN.person, post="p1")
    assert answer.cards[0].judgement.claim == SIGNED
    assert "zeb" not in everything(court).lower()


async def test_an_asker_s_erasure_holds_for_a_check_that_was_under_way(court, monkeypatch):
    show_screenshot(court, monkeypatch, meanwhile=ANN)
    await court.submit(request("", images=(PICTURE,)))
    await court.drain()
    left = everything(court).lower()
    assert "zeb" not in left and "bill 12" not in left


@pytest.mark.parametrize("card_stands", [False, True])
async def test_erasure_resets_neither_the_cooldown_nor_the_quota(court, clock, card_stands):
    clock.now = clock.now.replace(hour=12)
    await court.moderation.configure(MOD, cooldown=60, quota=2)
    first = await card(court)
    if card_stands:
        await follow(court, first)
    clock.advance(seconds=20)
    await court.privacy.erase(ANN.person)
    assert "chat:ann" not in everything(court)
    with pytest.raises(Refused, match="again in 40 s"):
        await court.admit(request())
    assert await court.admit(request(asker=member("ann", "elsewhere")))

    clock.advance(seconds=40)
    await court.privacy.expire()
    assert (await court.privacy.export(ANN.person))["limits_used"] == []
    await ask(court)
    with pytest.raises(Refused, match="daily quota of 2"):
        await court.admit(request(asker=BEN))
    clock.advance(hours=12)
    assert await court.admit(request(asker=BEN))
    await court.privacy.expire()
    assert not await court.db.fetch("SELECT * FROM used_limits")


async def test_erasure_keeps_nothing_for_a_limit_that_is_not_set(court):
    await court.moderation.configure(MOD, review_channel="review")
    await ask(court)
    await court.privacy.erase(ANN.person)
    assert not await court.db.fetch("SELECT * FROM used_limits")


async def test_erasure_does_not_renew_the_day_s_disputes(court, clock):
    await court.moderation.configure(MOD, review_channel="review")
    id = (await card(court)).id
    for _ in range(DISPUTES_A_DAY):
        await court.moderation.dispute(BEN, id, "Wrong.")
        await court.privacy.erase(BEN.person)
    with pytest.raises(Refused, match="disputes a day"):
        await court.moderation.dispute(BEN, id, "Wrong.")
    clock.advance(days=1)
    await court.moderation.dispute(BEN, id, "Wrong.")


@pytest.mark.parametrize("hours", [0.5, 5, 30])
async def test_a_public_card_shows_no_sign_of_an_earlier_private_check(court, clock, hours):
    await card(court, asker=BEN, private=True)
    await later(court, hours=hours)
    first, start = await card(court), clock()
    assert [look.time for look in first.timeline] == [start]
    assert first.next_look == start + dt.timedelta(hours=1)
    await later(court, minutes=30)
    await card(court, asker=MOD)
    for minutes in (30, 23 * 60):
        await later(court, minutes=minutes)
    timeline = (await court.cards.get(first.id, ANN)).timeline
    assert [look.time - start for look in timeline] == list(court.settings.schedule.steps)


async def test_a_public_card_shows_no_sign_of_a_later_private_check(court, inbox, clock):
    court.attach("chat", inbox)
    first = await card(court)
    for hours in (1, 23, 30):
        await later(court, hours=hours)
    await follow(court, first, MOD)
    before = await court.cards.get(first.id, ANN)
    inbox.notices.clear()
    his = await card(court, asker=BEN, private=True)
    assert his.next_look == clock() + dt.timedelta(hours=1)
    for hours in (0, 1, 23):
        await later(court, hours=hours)
        assert await court.cards.get(first.id, ANN) == before
    assert len((await court.cards.get(his.id, BEN)).timeline) == 3
    assert {notice.body.request.asker for notice in inbox.notices} == {BEN}


@pytest.mark.parametrize("changes", [False, True])
async def test_a_private_check_that_retries_a_source_shows_in_public_only_as_a_correction(
    online, web, clock, changes
):
    web.serve("/search", status=503)
    first = await card(online)
    del web.handlers["/search"]
    web.results = reports_that_it_was_signed() if changes else []
    clock.advance(minutes=10)
    his = await card(online, asker=BEN, private=True)
    hers = await online.cards.get(first.id, ANN)
    assert not his.judgement.failed and hers.judgement.verdict is his.judgement.verdict
    assert (len(hers.timeline), hers.next_look) == (1 + changes, first.next_look)


async def test_a_private_follower_still_hears_of_the_steps_once_a_claim_is_public(court, inbox):
    court.attach("chat", inbox)
    await follow(court, await card(court, asker=BEN, private=True))
    await later(court, minutes=30)
    await card(court)
    for hours in (1, 23):
        await later(court, hours=hours)
    assert len(inbox.bodies(Update)) == 2


async def test_erasing_does_not_put_back_a_member_who_had_left(make_court):
    async with make_court(legitimacy={"members": "everyone"}) as court:
        await court.histories.leave(BEN)
        await court.privacy.erase(BEN.person)
        assert not (await court.histories.member(BEN)).kept


async def test_old_chat_content_expires_and_a_history_keeps_only_its_figures(make_court, clock):
    async with make_court(storage={"retention": "7d"}) as court:
        await rule(court)
        await court.histories.join(BEN)
        await ask(court, f"{BRIDGE} lol zebra", author=BEN.person, post="p1")
        clock.advance(days=8)
        await ask(court, SIGNED)
        await court.privacy.expire()
        assert [each.judgement.claim for each in await court.cards.search(ANN)] == [SIGNED]
        assert "zebra" not in everything(court)
        assert [entry.claim for entry in (await court.histories.member(BEN)).entries] == [""]


async def test_a_post_deleted_on_its_platform_is_purged(court):
    await court.histories.join(BEN)
    await ask(court, "Zebediah Quill owns 40 houses.", key="m1", author=BEN.person, post="p1")
    await ask(court, SIGNED, key="m2")
    await court.privacy.purge("chat", ["p1"])
    assert [each.judgement.claim for each in await court.cards.search(ANN)] == [SIGNED]
    assert "zebediah" not in everything(court).lower()
    assert (await court.privacy.export(BEN.person))["legitimacy_history"] == []


async def test_a_deleted_official_post_is_struck_from_the_verdicts_that_quoted_it(court, clock):
    text = "Elmtown Transit is not closing any night bus route."
    await Accounts(court.db).add([Account("Elmtown Transit", "x", "elmtransit")])
    await Posts(court.db).add(
        [Post("x", "elmtransit", "7", text, clock(), "https://x.com/e/status/7")]
    )
    before = await card(court, "Elmtown Transit is closing every night bus route.")
    assert before.judgement.official
    await court.privacy.purge("x", ["7"])
    after = (await court.cards.get(before.id, ANN)).judgement
    assert after.official == after.whats_false == ()


async def test_a_linked_post_is_purged_within_a_day_of_its_deletion_on_x(online, web, clock):
    web.tweets |= {"7": ("zed", "Zebediah Quill owns 40 houses in Elmtown."), "8": ("al", SIGNED)}
    await card(online, "https://x.com/zed/status/7")
    await card(online, "https://fxtwitter.com/zed/status/7?s=46", BEN, private=True)
    await card(online, "https://x.com/al/status/8")
    del web.tweets["7"]
    clock.advance(days=1)
    await online.linked_posts.purge()
    assert "40 houses" not in everything(online)
    assert [each.judgement.claim for each in await online.cards.search(ANN)] == [SIGNED]


@pytest.mark.parametrize("status", [403, 429, 503])
async def test_being_shut_out_by_x_is_not_taken_for_a_deletion(online, web, clock, status):
    web.tweets["8"] = ("al", SIGNED)
    await card(online, "https://x.com/al/status/8")
    web.serve("/oembed", status=status)
    clock.advance(days=1)
    await online.linked_posts.purge()
    assert await online.cards.search(ANN)
