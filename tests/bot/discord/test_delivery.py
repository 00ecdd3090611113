import datetime as dt
import logging

import discord
import pytest
from simcord import ChannelHandle

from bot.court.types import Alert, Destination, Notice, Route, TryLater, Undeliverable
from bot.discord.delivery import CHECKING
from pipeline.types import FactCheck, Rating
from tests.bot.discord.scenes import NEW, RATED, RULING, found, number, text

SEND, EDIT = ("POST", "/channels/*/messages"), ("PATCH", "/channels/*/messages/*")


def notice(world, *, retried=False):
    to = Destination("discord", Route.CHANNEL, str(world.general.id))
    return Notice("nonce-1", to, Alert("The feed changed."), retried)


async def followed(world):
    card = await world.ask(NEW)
    await world.alice.click(card, label="Follow")
    return card


async def test_a_failed_answer_arrives_once_after_a_restart(world):
    world.env.inject_error(*EDIT, status=503)
    assert (await world.ask(RATED)).content == CHECKING
    await world.restart()
    await world.later(minutes=2)
    (card,) = world.said(world.general)
    assert RULING in text(card)


async def test_private_answers_find_their_own_acknowledgements_after_a_restart(world):
    await world.use(world.admin, "settings", private=True)
    world.env.inject_error(*EDIT, status=503, times=2)
    questions = [await world.ask(claim) for claim in (RATED, NEW)]
    await world.restart()
    await world.later(minutes=2)
    for claim, question, card in zip((RATED, NEW), questions, world.dms(world.alice), strict=True):
        assert claim in text(card)
        assert card.content == question.jump_url


async def test_an_interaction_that_is_already_dead_is_not_taken_for_a_bug(world):
    for status, code in ((404, 10062), (400, 40060)):
        world.env.inject_error("POST", "/interactions/*", status=status, code=code)
        result = await world.alice.slash(world.general, "check", claim=RATED)
        assert "try again" in result.response.content


async def test_an_answer_needs_no_acknowledgement_to_edit(world):
    world.env.inject_error(*SEND, status=503)
    card = await world.ask(RATED)
    assert world.said(world.general) == [card]
    assert RULING in text(card)


async def test_an_answer_is_posted_although_its_question_and_acknowledgement_are_gone(world):
    world.env.inject_error(*EDIT, status=503)
    await world.ask(RATED)
    world.env.inject_error(*EDIT, status=404, code=10008)
    await world.later(minutes=2)
    assert RULING in text(world.general.last_message)
    assert world.posts()[-1]["message_reference"]["fail_if_not_exists"] is False


async def test_without_history_the_answer_is_posted_plainly(world):
    world.env.inject_error(*SEND, status=400, code=160002)
    card = await world.ask(RATED)
    assert RULING in text(card)
    assert card.reference is None


async def test_a_notice_that_did_arrive_is_not_sent_again(world):
    await world.bot.adapter.deliver(notice(world))
    await world.bob.send(world.general, "chatter")
    await world.bot.adapter.deliver(notice(world, retried=True))
    assert len(world.said(world.general)) == 1
    assert [(post["nonce"], post["enforce_nonce"]) for post in world.posts()] == [("nonce-1", True)]


async def test_each_error_is_either_waited_out_or_given_up(world, caplog):
    passing = [(500, 0), (503, 0), (429, 0), (400, 40003), (401, 0)]
    final = [(403, 50007), (403, 50278), (404, 10008), (404, 10003), (403, 50001), (403, 50013)]
    final += [(400, 50083), (400, 50035)]
    for status, code in passing + final:
        world.env.inject_error(*SEND, status=status, code=code)
        with pytest.raises(TryLater if (status, code) in passing else Undeliverable):
            await world.bot.adapter.deliver(notice(world))
    (bug,) = [record for record in caplog.records if record.levelno >= logging.ERROR]
    assert "50035" in bug.getMessage()
    caplog.clear()


@pytest.mark.parametrize("private", [False, True])
async def test_an_answer_that_outlives_its_interaction_keeps_its_privacy(world, private):
    world.env.inject_error("PATCH", "/webhooks/*", status=503)
    await world.alice.slash(world.general, "check", claim=RATED, private=private)
    await world.env.advance_time(16 * 60)
    await world.later(minutes=16)
    public = [message for message in world.general.history(viewer=world.bob) if message.embeds]
    (card,) = public + world.dms(world.alice)
    assert RULING in text(card)
    assert bool(public) is not private


async def test_a_later_look_edits_the_card_even_of_a_command(world):
    result = await world.alice.slash(world.general, "check", claim=NEW)
    await world.env.advance_time(3600)
    found(world.web)
    await world.later(hours=1)
    assert "Unverified at first →" in text(result.response)
    assert "False" in result.response.embeds[0].title


async def test_an_update_that_is_overdue_at_start_needs_no_cached_channel(world):
    card = await world.ask(NEW)
    await world.use(world.mod, "subscribe", check=1, channel=world.staff)
    world.clock.advance(hours=2)
    await world.restart()  # the bot sweeps as it logs in, before it has heard of any server
    await world.later()
    assert text(*world.said(world.staff)).startswith("**Looked again:** this is still Unverified.")
    assert world.said(world.general) == [card]


async def test_followers_are_told_of_a_flipped_verdict_as_a_correction(world):
    found(world.web)
    await followed(world)
    today = world.clock().date()
    ruling = FactCheck("https://www.politifact.com/a/", NEW, Rating.TRUE, "true", published=today)
    await world.court.known.add([ruling])
    await world.later(hours=1)
    first = world.dms(world.alice)[0].content
    assert first.startswith("**Correction:** this was ")
    assert first.endswith("False, and is now True.")
    assert world.general.history()[1].embeds[0].title.startswith("True")


async def test_closed_dms_and_a_deleted_card_lose_nothing_else(world):
    card = await followed(world)
    await world.bob.click(card, label="Follow")
    await world.mod.delete(card)
    closed = f"/channels/{world.alice.user.dm_channel.id}/messages"
    world.env.inject_error("POST", closed, status=403, code=50007, times=None)
    await world.later(hours=1)
    assert len(world.dms(world.bob)) == 1
    assert not world.said(world.general)
    assert (await world.court.operator.status()).unsent == 0


async def test_a_new_ruling_reaches_a_subscriber_once_across_a_restart(world):
    await world.use(world.alice, "subscribe", person="Dana Reyes")
    ruling = FactCheck(
        "https://www.politifact.com/b/",
        "Bus fares have tripled.",
        Rating.FALSE,
        speaker="Dana Reyes",
        published=world.clock().date() + dt.timedelta(days=1),
    )
    for _ in range(2):
        await world.court.known.add([ruling])
        await world.later(days=1)
        await world.restart()
    assert "Dana Reyes: “Bus fares have tripled.”" in text(*world.dms(world.alice))


async def test_alerts_go_to_the_operators_channel_if_there_is_one(world):
    await world.court.operator.alert("first", "Nobody hears this.")
    await world.later()
    await world.restart(discord={"operator_channel": world.staff.id})
    await world.court.operator.alert("second", "PolitiFact's pages no longer parse.")
    await world.later()
    assert "no longer parse" in text(*world.said(world.staff))


@pytest.mark.parametrize(("status", "code"), [(400, 50083), (403, 50001)])
async def test_a_card_that_could_not_be_edited_once_still_gets_a_correction(world, status, code):
    check = number(await world.ask(RATED))
    world.env.inject_error(*EDIT, status=status, code=code, times=1)
    await world.later(hours=1)
    await world.use(world.mod, "verdict correct", check=check, rating="true", reason="Outdated.")
    assert "corrected by a moderator" in text(world.general.last_message)


@pytest.mark.parametrize("locked", [False, True])
async def test_a_card_in_an_archived_thread_is_updated_unless_that_is_locked(world, locked):
    # simcord asks this permission for any change to a thread. Discord does not, for reopening.
    allowed = {world.guild.me: discord.PermissionOverwrite(manage_channels=True)}
    parent, backend = world.guild.create_text_channel("talk", overwrites=allowed), world.env.backend
    thread = backend.create_thread(parent.id, "rumours", world.alice.id)
    channel = ChannelHandle(world.env, world.guild, thread)
    await world.env.settle()
    await world.ask(NEW, channel=channel)
    backend.edit_channel(thread.id, {}, thread_metadata={"archived": True, "locked": locked})
    world.env.inject_error(*EDIT, status=400, code=50083)  # which simcord does not model
    today = world.clock().date()
    ruling = FactCheck("https://www.politifact.com/a/", NEW, Rating.TRUE, "true", published=today)
    await world.court.known.add([ruling])
    await world.later()
    (card,) = world.said(channel)
    assert thread.thread_metadata.archived is locked
    assert card.embeds[0].title.startswith("Unverified" if locked else "True")
    assert (await world.court.operator.status()).unsent == 0
