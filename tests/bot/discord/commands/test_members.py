"""The buttons and commands that anyone may use."""

import io
import json
import re
from datetime import date

from PIL import Image

from pipeline.types import FactCheck, Rating
from tests.bot.discord.scenes import NEW, RATED, RULING, found, number, text


async def test_follow_works_after_a_restart_and_unfollow_stops_it(world):
    card = await world.ask(NEW)
    await world.restart()
    assert (await world.bob.click(card, label="Follow")).response.ephemeral
    await world.later(hours=1)
    (update,) = world.dms(world.bob)
    await world.bob.user.click(update, label="Unfollow")
    await world.later(hours=23)
    assert [message for message in world.dms(world.bob) if message.embeds] == [update]


async def test_evidence_shows_the_scores_and_the_decisive_words(world):
    found(world.web)
    card = await world.ask(NEW)
    await world.restart()
    shown = (await world.bob.click(card, label="Evidence")).response
    assert shown.ephemeral
    assert len(re.findall(r": \*\*\d+\*\*", shown.embeds[0].description)) == 4
    against = [field.value for field in shown.embeds[0].fields if "Contradicts" in field.name]
    assert any("**" in value for value in against)
    assert all("](https://paper" in value for value in against)


async def test_evidence_hides_a_members_score_from_others(world):
    await world.restart(legitimacy={"members": "everyone"})
    for _ in range(2):
        rumour = await world.bob.send(world.general, RATED)
        card = (await world.alice.context_menu(world.general, "Check this claim", rumour)).response
    assert "only to its owner" in text((await world.alice.click(card, label="Evidence")).response)
    assert "only to its owner" not in text((await world.bob.click(card, label="Evidence")).response)


async def test_subscriptions_are_listed_offered_and_stopped_by_their_owner_alone(world):
    card = await world.ask(NEW)
    await world.use(world.alice, "subscribe", check=number(card), changes_only=True)
    await world.use(world.alice, "subscribe", topic="vaccines")
    listed = text(await world.use(world.alice, "subscriptions"))
    assert "Elm Street library in March. (by DM, changes only)" in listed
    assert "new rulings on vaccines" in listed
    await world.later(hours=1)
    assert not world.dms(world.alice)

    (choice,) = await world.alice.autocomplete(world.general, "unsubscribe", "subscription", "vacc")
    theirs = await world.use(world.bob, "unsubscribe", subscription=choice["value"])
    assert "no such subscription" in theirs.content
    await world.use(world.alice, "unsubscribe", subscription=choice["value"])
    rest = await world.use(world.alice, "unsubscribe", subscription="all")
    assert rest.content == "Stopped 1 subscription."


async def test_a_subscription_needs_exactly_one_subject(world):
    for options in ({}, {"person": "Dana Reyes", "topic": "fares"}):
        assert "exactly one" in (await world.use(world.alice, "subscribe", **options)).content


async def test_only_a_moderator_subscribes_a_channel(world):
    refused = await world.use(world.alice, "subscribe", topic="fares", channel=world.general)
    assert "Only a moderator" in refused.content
    await world.use(world.mod, "subscribe", topic="fares", channel=world.general)
    assert world.general.mention in text(await world.use(world.admin, "subscriptions"))
    assert world.general.mention not in text(await world.use(world.alice, "subscriptions"))


async def test_history_shows_no_private_check_no_other_servers_and_no_hidden_channels(world):
    elsewhere = world.env.create_guild(shard_id=0)
    visitor, lobby = elsewhere.add_member(world.bob.user), elsewhere.create_text_channel("lobby")
    await world.ask(RATED)
    await world.ask("Climate change is a hoax.", visitor, lobby)
    await world.use(
        world.alice, "check", claim="5G radiation causes COVID-19 symptoms.", private=True
    )
    staff = await world.ask(NEW, world.mod, world.staff)

    seen = text(await world.use(world.bob, "history"))
    assert RULING in seen
    assert not re.search("Climate|5G|Harwick", seen)
    assert "5G" in text((await world.alice.user.slash("history")).response)
    assert RATED not in text(await world.use(world.bob, "history", mine=True))
    searched = text(await world.use(world.mod, "history", words="library"))
    assert "Harwick" in searched
    assert RATED not in searched
    assert "cannot read" in (await world.use(world.bob, "subscribe", check=number(staff))).content


async def test_a_history_is_kept_only_between_joining_and_leaving(world):
    async def post_and_look():
        rumour = await world.bob.send(world.general, RATED)
        await world.alice.context_menu(world.general, "Check this claim", rumour)
        return await world.use(world.bob, "legitimacy")

    before = await post_and_look()
    assert "**50** out of 100, from 0 checked posts" in text(before)
    await world.bob.click(before, label="Join")
    joined = await post_and_look()
    assert "from 1 checked post." in text(joined)
    assert Image.open(io.BytesIO(await joined.attachments[0].read())).format == "PNG"
    await world.bob.click(joined, label="Leave and erase")
    assert "from 0 checked posts" in text(await post_and_look())


async def test_another_members_history_is_refused_even_to_a_moderator(world):
    for who in (world.alice, world.admin):
        refused = await world.use(who, "legitimacy", source=world.bob.mention)
        assert not refused.embeds
        assert "only" in refused.content


async def test_a_public_figures_history_is_open_to_all(world):
    await world.court.known.add(
        [
            FactCheck(f"https://a.example/{day}", NEW, rating, speaker="Dana Reyes", published=day)
            for day, rating in [(date(2024, 1, 1), Rating.TRUE), (date(2025, 1, 1), Rating.FALSE)]
        ]
    )
    (name,) = await world.alice.autocomplete(world.general, "legitimacy", "source", "reyes")
    shown = await world.use(world.alice, "legitimacy", source=name["value"])
    assert shown.embeds[0].title == "Legitimacy of Dana Reyes"
    assert "from 2 rulings" in text(shown)
    assert shown.attachments
    assert not shown.components


async def test_without_attach_files_a_chart_is_left_out_and_an_export_says_what_to_do(world):
    ruling = FactCheck(
        "https://a.example/", NEW, Rating.TRUE, speaker="Dana Reyes", published=date(2025, 1, 1)
    )
    await world.court.known.add([ruling])
    world.env.inject_error("POST", "/webhooks/*", status=403, code=50013)
    shown = await world.use(world.alice, "legitimacy", source="Dana Reyes")
    assert "from 1 ruling" in text(shown)
    assert not (shown.attachments or shown.embeds[0].image.url)
    world.env.inject_error("POST", "/webhooks/*", status=403, code=50013)
    assert "Attach Files" in (await world.use(world.alice, "mydata")).content


async def test_mydata_exports_and_after_a_confirmation_erases_only_the_askers(world):
    async def held(who):
        exported = await world.use(who, "mydata")
        return json.dumps(json.loads(await exported.attachments[0].read()))

    await world.alice.slash(world.general, "check", claim=RATED)
    await world.ask(NEW, world.bob)
    warning = await world.use(world.alice, "mydata", action="erase")
    before = await held(world.alice)
    assert RATED in before
    assert NEW not in before
    assert not any(token in before for token in world.env.backend.interaction_tokens)
    await world.alice.click(warning, label="Erase everything")
    assert RATED not in await held(world.alice)
    assert NEW in await held(world.bob)


async def test_a_bug_is_logged_and_the_member_gets_only_a_reference(world, monkeypatch, caplog):
    async def broken(*args, **kwargs):
        raise KeyError("/secret/path")

    card = await world.ask(RATED)
    monkeypatch.setattr(world.court.db, "fetch", broken)
    answers = [
        await world.use(world.alice, "history"),
        (await world.alice.click(card, label="Evidence")).response,
        await world.ask(RATED),
    ]
    for answer in answers:
        assert "secret" not in answer.content
        assert f"reference {answer.content.split('`')[1]}" in caplog.text
    caplog.clear()
