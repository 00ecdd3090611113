import json
import sqlite3
from contextlib import closing

import pytest

from bot.court.types import Interest
from pipeline.types import Account, Post
from storage.accounts import Accounts
from storage.posts import Posts
from tests.bot.court.scene import ANN, BEN, BRIDGE, MOD, SIGNED, ask, card, follow, later, rule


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
    assert all(held.values())
    assert "Zebediah Quill" in json.dumps(held)
    assert "secret-address" not in json.dumps(held) and "chat:ann" not in json.dumps(held)

    await court.privacy.erase(BEN.person)
    assert not any(v for v in (await court.privacy.export(BEN.person)).values() if type(v) is list)
    left = everything(court).lower()
    assert not [trace for trace in ("chat:ben", '"ben"', "'ben'", "zeb") if trace in left]
    assert (await court.cards.get(his_post.id, ANN)).judgement.claim == BRIDGE
    await court.privacy.expire()
    assert not [file for file in court.db.path.parent.iterdir() if b"ebediah" in file.read_bytes()]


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
