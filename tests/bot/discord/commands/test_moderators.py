"""Each control of moderators and operators, and who may not use it."""

import discord
import pytest
from simcord import ChannelHandle, SetupError

from storage.xdrafts import Draft, Kind, State
from tests.bot.discord.scenes import RATED, RULING, number, text

WHY = {"reason": "The ruling is out of date."}


async def disputed(world, card):
    await world.use(world.admin, "settings", review_channel=world.staff)
    form = await world.alice.click(card, label="Dispute")
    await world.alice.submit_modal(
        form, {"reason": "@everyone no", "source": "https://a.example/b"}
    )
    return world.staff.last_message


async def test_members_are_refused_even_where_a_server_shows_them_the_commands(world):
    check = number(await world.ask(RATED))
    attempts = {
        "settings": {"quota": 1},
        "verdict correct": {"check": check, "rating": "true", **WHY},
        "verdict withdraw": {"check": check, **WHY},
        "verdict restore": {"check": check, **WHY},
        "verdict approve": {"check": check},
        "verdict strike": {"check": check},
        "verdict reinstate": {"check": check, **WHY},
        "verdict dismiss": {"check": check, **WHY},
        "audit": {},
        "pause": {},
        "resume": {},
    }
    for name, options in attempts.items():
        with pytest.raises(SetupError, match="not visible"):
            await world.use(world.alice, name, **options)
    for command in await world.bot.tree.fetch_commands():
        world.guild.set_command_permissions(command, {world.guild.default_role: True})
    for name, options in attempts.items():
        assert (await world.use(world.alice, name, **options)).content.startswith("Only")
    assert "Manage Server" in (await world.use(world.mod, "settings", quota=1)).content
    assert "Nothing has been changed" in text(await world.use(world.mod, "audit"))


async def test_running_one_channel_does_not_make_a_moderator(world):
    own = {world.alice: discord.PermissionOverwrite(manage_messages=True)}
    channel = world.guild.create_text_channel("alices", overwrites=own)
    assert (await world.alice.slash(channel, "pause")).response.content.startswith("Only")


async def test_only_the_allowed_channels_and_their_threads_are_answered(world):
    checks = world.guild.create_text_channel("checks")
    thread = world.env.backend.create_thread(checks.id, "talk", world.alice.id)
    assert checks.mention in text(await world.use(world.admin, "settings", channel=checks))
    assert "certain channels" in (await world.ask(RATED)).content
    assert "certain channels" in (await world.use(world.alice, "check", claim=RATED)).content
    assert RULING in text(
        await world.ask(RATED, channel=ChannelHandle(world.env, world.guild, thread))
    )
    assert "Channels: all" in text(await world.use(world.admin, "settings", channel=checks))


async def test_only_the_allowed_roles_are_answered(world):
    press = world.guild.create_role("press")
    await world.use(world.admin, "settings", role=press)
    assert "certain roles" in (await world.ask(RATED)).content
    assert RULING in text(await world.ask(RATED, world.member("reporter", press)))
    await world.use(world.admin, "settings", clear="roles")
    assert RULING in text(await world.ask(RATED))


async def test_the_cooldown_and_the_quota_hold_and_pass(world):
    await world.use(world.admin, "settings", cooldown=60, quota=2)
    await world.ask(RATED)
    assert "cooldown" in (await world.ask(RATED)).content
    assert RULING in text(await world.ask(RATED, world.bob))
    assert "daily quota" in (await world.ask(RATED, world.mod)).content
    world.clock.advance(days=1)
    assert RULING in text(await world.ask(RATED))


async def test_a_server_can_make_every_answer_private(world):
    await world.use(world.admin, "settings", private=True)
    assert RULING in text(await world.use(world.alice, "check", claim=RATED))
    assert (await world.ask(RATED)).author.id == world.alice.id
    (card,) = world.dms(world.alice)
    assert "Evidence for" in text((await world.alice.user.click(card, label="Evidence")).response)

    closed = f"/channels/{world.bob.user.dm_channel.id}/messages"
    world.env.inject_error("POST", closed, status=403, code=50007, times=None)
    assert "cannot send you a direct message" in (await world.ask(RATED, world.bob)).content


async def test_a_review_channel_that_the_bot_cannot_post_in_is_refused(world):
    shut = {world.guild.me: discord.PermissionOverwrite(view_channel=False)}
    channel = world.guild.create_text_channel("shut", overwrites=shut)
    refused = await world.use(world.admin, "settings", review_channel=channel)
    assert "I need View Channel" in refused.content


async def test_a_dispute_with_nowhere_to_go_says_so(world):
    form = await world.alice.click(await world.ask(RATED), label="Dispute")
    assert "no review channel" in (await world.alice.submit_modal(form, WHY)).response.content


async def test_a_dispute_leads_to_a_correction_that_everyone_hears_of(world):
    card = await world.ask(RATED)
    await world.bob.click(card, label="Follow")
    review = await disputed(world, card)
    assert "[a.example](https://a.example/b)" in text(review)
    await world.restart()

    form = await world.mod.click(review, label="Correct")
    await world.mod.submit_modal(form, {"rating": ["half-true"], **WHY})

    edited = world.general.history()[1]
    assert edited.embeds[0].title == "Half True · corrected by a moderator"
    assert WHY["reason"] in text(edited)
    assert (
        world.dms(world.bob)[0].content == "**Correction:** this was False, and is now Half True."
    )
    log = text(await world.use(world.mod, "audit"))
    assert f"{world.mod.mention} · **correct** check {number(card)}" in log
    assert f"{world.alice.mention} · **dispute**" in log


async def test_the_review_buttons_are_for_moderators(world):
    card = await world.ask(RATED)
    await world.use(world.admin, "settings", review_channel=world.general)
    await world.alice.submit_modal(await world.alice.click(card, label="Dispute"), WHY)
    review = next(m for m in world.said(world.general) if "Dispute of" in text(m))
    for label in ("Correct", "Withdraw"):
        pressed = await world.alice.click(review, label=label)
        assert pressed.modal is None
        assert pressed.response.content.startswith("Only a moderator")
    await world.mod.submit_modal(await world.mod.click(review, label="Withdraw"), WHY)
    assert world.general.history()[1].embeds[0].title == "Verdict withdrawn by a moderator"


async def test_a_private_check_can_be_disputed_and_reviewed(world):
    await world.use(world.admin, "settings", private=True, review_channel=world.staff)
    await world.ask(RATED)
    form = await world.alice.user.click(*world.dms(world.alice), label="Dispute")
    await world.alice.user.submit_modal(form, WHY)
    form = await world.mod.click(world.staff.last_message, label="Withdraw")
    await world.mod.submit_modal(form, WHY)
    assert "withdrawn by a moderator" in text(world.dms(world.alice)[0])


async def test_a_correction_holds_in_one_server_and_can_be_undone(world):
    elsewhere = world.env.create_guild()
    visitor, lobby = elsewhere.add_member(world.bob.user), elsewhere.create_text_channel("lobby")
    theirs, check = await world.ask(RATED, visitor, lobby), number(await world.ask(RATED))
    reach = await world.use(world.mod, "verdict withdraw", check=number(theirs), **WHY)
    assert "no such check" in reach.content

    await world.use(world.mod, "verdict correct", check=check, rating="true", **WHY)
    assert "corrected by a moderator" in text(world.general.history()[1])
    assert RULING in lobby.last_message.embeds[0].title
    await world.use(world.mod, "verdict withdraw", check=check, **WHY)
    assert "withdrawn" in text(world.general.history()[1])
    await world.use(world.mod, "verdict restore", check=check, **WHY)
    assert RULING in world.general.history()[1].embeds[0].title


async def test_a_moderator_pauses_a_server_and_only_an_operator_the_whole_bot(world):
    await world.restart(discord={"operators": [world.bob.id]})
    await world.use(world.mod, "pause")
    assert "paused" in (await world.ask(RATED)).content
    await world.use(world.mod, "resume")
    assert "operator" in (await world.use(world.admin, "pause", everywhere=True)).content
    assert RULING in text(await world.ask(RATED))

    await world.bob.user.slash("pause", everywhere=True)
    assert "paused by my operator" in (await world.ask(RATED)).content
    await world.bob.user.slash("resume", everywhere=True)
    assert RULING in text(await world.ask(RATED))


async def test_status_shows_spending_to_moderators_and_errors_to_operators(world):
    async def spending():
        return "X: $0.42 of $2.00 today"

    await world.restart(discord={"operators": [world.bob.id]})
    world.court.operator.reporters.append(spending)
    world.web.serve("/search", status=500)
    assert "Could not reach" in text(await world.ask("The Harwick ferry sank on Monday."))
    member, mod, operator = [
        text(await world.use(who, "status")) for who in (world.alice, world.mod, world.bob)
    ]
    assert "Queue: 0 of 500" in member
    assert ["$0.42" in seen for seen in (member, mod, operator)] == [False, True, True]
    assert ["**failing**" in seen for seen in (member, mod, operator)] == [True, True, False]


@pytest.mark.parametrize(
    ("label", "state"), [("Approve", State.APPROVED), ("Reject", State.REJECTED)]
)
async def test_only_an_operator_decides_a_draft_for_x_and_only_once(world, label, state):
    await world.restart(discord={"operators": [world.mod.id], "operator_channel": world.staff.id})
    proposed = Draft(
        "k", Kind.REPLY, "False.\n@here why", State.PENDING, world.clock(), mention="5"
    )
    await world.bot.drafts.add(proposed)
    (draft,) = await world.bot.drafts.pending()
    for _ in range(2):
        await world.bot.offer_draft(draft)
    offer, stale = world.said(world.staff)
    assert "https://x.com/i/status/5" in text(offer)
    await world.restart()

    assert "operator" in (await world.admin.click(offer, label=label)).response.content
    assert await world.bot.drafts.pending() == [draft]
    await world.mod.click(offer, label=label)
    late = await world.mod.click(stale, label="Reject" if label == "Approve" else "Approve")

    assert "no longer waiting" in late.followups[0].content
    assert (await world.bot.drafts.get(draft.id)).state is state
    assert "decided by mod" in world.staff.history()[0].content
    assert not world.staff.history()[0].components


async def test_overruling_by_number_does_not_show_a_check_from_a_hidden_channel(world):
    rules = {
        world.guild.default_role: discord.PermissionOverwrite(view_channel=False),
        world.admin: discord.PermissionOverwrite(view_channel=True),
        world.guild.me: discord.PermissionOverwrite(view_channel=True),
    }
    board = world.guild.create_text_channel("board", overwrites=rules)
    check = number(await world.ask(RATED, world.admin, board))
    for command, options in {"correct": {"rating": "true"}, "withdraw": {}, "restore": {}}.items():
        done = await world.use(world.mod, f"verdict {command}", check=check, **options, **WHY)
        assert done.content.startswith("Done") and not done.embeds


async def test_a_withdrawn_card_does_not_say_that_no_evidence_was_found(world):
    check = number(await world.ask(RATED))
    await world.use(world.mod, "verdict withdraw", check=check, **WHY)
    shown = text(world.general.last_message)
    assert WHY["reason"] in shown
    assert "Nothing found" not in shown and "evidence below" not in shown


async def test_a_flood_of_refused_mentions_does_not_make_the_bot_flood_too(world):
    await world.use(world.mod, "pause")
    for _ in range(12):
        await world.ask(RATED)
    assert len(world.said(world.general)) == 5
    assert "paused" in (await world.ask(RATED, world.bob)).content
    world.clock.advance(seconds=61)
    assert "paused" in (await world.ask(RATED)).content


async def test_a_dismissal_shows_on_the_review_message_and_reaches_the_disputer(world):
    review = await disputed(world, await world.ask(RATED))
    await world.restart()
    form = await world.mod.click(review, label="Dismiss")
    await world.mod.submit_modal(form, {"reason": "The ruling stands, @everyone."})
    (closed,) = world.said(world.staff)
    assert closed.id == review.id and not closed.components
    for message in (closed, *world.dms(world.alice)):
        assert "A moderator dismissed it" in message.content and "ruling stands" in message.content
    assert "Your dispute" in world.dms(world.alice)[0].content


async def test_a_line_is_struck_from_a_dispute_and_the_card_judged_again(world):
    card = await world.ask(RATED)
    await world.use(world.mod, "verdict approve", check=number(card))
    assert "**approve** check" in text(await world.use(world.mod, "audit"))
    form = await world.mod.click(await disputed(world, card), label="Strike a line")
    await world.mod.submit_modal(form, {"line": ["0"], **WHY})
    assert "struck 1 source" in text(world.general.last_message)
    assert RULING not in text(world.general.last_message)
    assert "struck a source" in world.staff.last_message.content
    await world.use(world.mod, "verdict reinstate", check=number(card), **WHY)
    assert RULING in text(world.general.last_message)


async def test_nobody_approves_a_draft_that_was_edited_after_they_saw_it(world):
    await world.restart(discord={"operators": [world.mod.id], "operator_channel": world.staff.id})
    drafts = world.bot.drafts
    await drafts.add(Draft("a", Kind.REPLY, "As drafted.", State.PENDING, world.clock()))
    await world.bot.offer_draft(await drafts.get(1))
    await drafts.edit(1, "As edited.", None)
    for state in (State.PENDING, State.APPROVED):
        await world.mod.click(world.staff.last_message, label="Approve")
        assert (await drafts.get(1)).state is state
        assert "As edited" in text(world.said(world.staff)[0])
