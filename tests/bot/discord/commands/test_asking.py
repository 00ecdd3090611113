import asyncio
import io
import re
import threading

import aiohttp
import discord
import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from simcord import ChannelHandle

from bot.discord.delivery import CHECKING
from bot.discord.render.messages import CANNOT_SEE
from tests.bot.discord.scenes import DENIALS, NEW, RATED, RULING, buried, found, text
from tests.fakeweb import article


async def test_a_mention_with_a_link_gets_a_cited_verdict_in_a_reply(world):
    web = world.web
    page = web.serve("/rumour", article("Library shut", NEW, "What a shame, I think. " * 12))
    found(web)
    for n, result in enumerate(web.results):
        result["url"] = web.serve(f"/report{n}", article("Report", result["content"]))
    web.results.append({"url": page, "title": "Library shut", "content": NEW})

    card = await world.ask(page)

    assert card.reference.message_id == world.general.history()[0].id
    assert [post["content"] for post in world.posts()] == [CHECKING]
    embed = card.embeds[0]
    assert re.match(r"(Mostly )?False · estimate from", embed.title)
    assert NEW in embed.description
    false, true = embed.fields[:2]
    assert (false.name, true.name, true.value) == (
        "What's false",
        "What's true",
        "*Nothing found.*",
    )
    cited = re.findall(r"• (.+?) \[[^]]+\]\((\S+)\)", false.value)
    assert cited
    async with aiohttp.ClientSession() as session:
        for quote, url in cited:
            assert quote in DENIALS
            async with session.get(url) as response:
                assert quote[-25:] in await response.text()


async def test_a_mention_with_a_rated_claim_gets_the_ruling(world):
    shown = text(await world.ask(RATED))
    assert RULING in shown
    assert "paraphrase" in shown
    assert "https://www.politifact.com/factchecks/2019/apr/08/" in shown


async def test_too_little_evidence_is_unverified_and_a_greeting_is_no_claim(world):
    assert (await world.ask(NEW)).embeds[0].title == "Unverified · no verdict"
    assert (await world.ask("hello there, how are you?")).content.startswith("**No claim to check")
    assert "/help" in (await world.ask("")).content


async def test_a_message_with_several_claims_gets_a_card_and_buttons_for_each(world):
    card = await world.ask(f"{RATED} 5G radiation causes COVID-19 symptoms.")
    assert len(card.embeds) == len(card.components) == 2
    assert all("PolitiFact rated this" in embed.title for embed in card.embeds)


async def test_a_screenshot_is_read_and_said_not_to_be_verified(world, monkeypatch):
    pytest.importorskip("rapidocr")
    image, saved = Image.new("RGB", (900, 120), "white"), io.BytesIO()
    font = ImageFont.truetype(findfont("DejaVu Sans"), 36)
    ImageDraw.Draw(image).text((30, 35), RATED, "black", font)
    image.save(saved, "png")
    await world.court.gatherer.read_image(saved.getvalue())  # loads the OCR models
    url = world.web.serve("/cdn/shot.png", saved.getvalue(), "image/png")
    store = world.env.backend.cdn.store_attachment
    monkeypatch.setattr(
        world.env.backend.cdn, "store_attachment", lambda *args: store(*args) | {"url": url}
    )

    read, card = (await world.ask("", attachments=[("shot.png", saved.getvalue())])).embeds

    assert "turbine noise causes cancer" in read.description
    assert "picture itself was not verified" in read.footer.text
    assert RULING in card.title


async def test_a_long_paste_that_discord_made_a_file_is_read(world):
    paste = ("message.txt", b"\xef\xbb\xbf" + RATED.encode())
    assert RULING in text(await world.ask("", attachments=[paste]))
    refusal = await world.ask("", attachments=[("message.txt", b"a" * 300_000)])
    assert "the limit is 200,000" in refusal.content


async def test_a_login_wall_gets_no_verdict(world):
    wall = article("Log in", "Please enable JavaScript and log in to continue.")
    answer = await world.ask(world.web.serve("/wall", wall))
    assert "ould not read that link" in answer.content
    assert not answer.embeds


@pytest.mark.parametrize("words", ["", "is this true?"])
async def test_without_the_intent_a_mention_in_a_reply_says_what_to_do(world, words):
    rumour = await world.bob.send(world.general, RATED)
    assert (await world.ask(words, reply_to=rumour)).content == CANNOT_SEE


async def test_with_the_intent_a_mention_in_a_reply_checks_the_parent(world):
    await world.switch_on_the_intent()
    rumour = await world.bob.send(world.general, RATED)
    assert RULING in text(await world.ask("is this true? sounds fishy", reply_to=rumour))


async def test_a_reply_that_makes_its_own_claim_is_checked_for_that(world):
    chat = await world.bob.send(world.general, NEW)
    assert RULING in text(await world.ask(RATED, reply_to=chat))
    await world.switch_on_the_intent()
    assert RULING in text(await world.ask(RATED, reply_to=chat))


async def test_a_mention_of_the_bots_own_role_is_a_mention_of_the_bot(world):
    role = f"<@&{world.guild.me.top_role.id}>"
    await world.alice.send(world.general, f"{role} {RATED}")
    assert "role that has my name" in world.general.last_message.content

    await world.switch_on_the_intent()
    await world.alice.send(world.general, f"{role} {RATED}")
    assert RULING in text(world.general.last_message)
    await world.alice.send(world.general, role)
    assert "/help" in world.general.last_message.content

    await world.alice.send(world.general, f"<@&{world.guild.create_role('news').id}> {RATED}")
    assert len(world.said(world.general)) == 3


async def test_a_direct_message_is_checked(world):
    await world.alice.send_dm(RATED)
    assert RULING in text(*world.dms(world.alice))


@pytest.mark.parametrize("private", [False, True])
async def test_the_check_command_answers_in_public_or_in_private(world, private):
    result = await world.alice.slash(world.general, "check", claim=RATED, private=private)
    assert RULING in text(result.response)
    assert bool(world.general.history(viewer=world.bob)) is not private


async def test_a_right_click_counts_against_the_author_and_not_the_asker(world):
    await world.restart(legitimacy={"members": "everyone"})
    rumour = await world.bob.send(world.general, RATED)
    for _ in range(2):
        result = await world.alice.context_menu(world.general, "Check this claim", rumour)
        assert RULING in text(result.response)
    assert "from 1 checked post." in text(await world.use(world.bob, "legitimacy"))
    assert "from 0 checked posts" in text(await world.use(world.alice, "legitimacy"))


async def test_a_forwarded_claim_is_checked_and_not_counted_against_the_forwarder(world):
    await world.restart(legitimacy={"members": "everyone"})
    forward = await world.bob.forward(await world.mod.send(world.general, RATED), world.general)
    result = await world.alice.context_menu(world.general, "Check this claim", forward)
    assert RULING in text(result.response)
    assert "from 0 checked posts" in text(await world.use(world.bob, "legitimacy"))
    await world.bob.forward(await world.mod.send(world.general, RATED), world.bob.user.dm_channel)
    assert RULING in text(*world.dms(world.bob))


async def test_a_linked_message_is_read_only_for_someone_who_can_read_it(world):
    await world.switch_on_the_intent()
    secret = await world.mod.send(world.staff, RATED)
    hidden = await world.ask(secret.jump_url)
    missing = await world.ask(secret.jump_url + "1")
    assert hidden.content == missing.content
    assert "you and I can both read" in hidden.content
    assert not world.dms(world.alice)


async def test_a_linked_message_is_not_repeated_to_those_who_cannot_read_it(world):
    await world.switch_on_the_intent()
    secret = await world.mod.send(world.staff, RATED)
    await world.ask(secret.jump_url, world.mod)
    assert RULING in text(*world.dms(world.mod))
    assert RULING in text(await world.use(world.mod, "check", claim=secret.jump_url))
    assert not any(message.embeds for message in world.general.history(viewer=world.alice))

    public = await world.bob.send(world.guild.create_text_channel("news"), RATED)
    assert RULING in text(await world.ask(public.jump_url.replace("//", "//ptb.")))


async def test_without_the_intent_a_linked_message_says_what_to_do(world):
    rumour = await world.bob.send(world.general, RATED)
    assert "Apps → Check this claim" in (await world.ask(rumour.jump_url)).content


async def test_it_speaks_only_when_asked(world):
    await world.switch_on_the_intent()
    card = await world.ask(RATED)
    await world.bob.send(world.general, RATED)
    await world.bob.send(world.general, f"@everyone {RATED}")
    await world.bob.send(world.general, "thanks!", reply_to=card)
    await world.guild.create_webhook(world.general).send(f"{world.me} {RATED}")
    assert world.said(world.general) == [card]


async def test_a_linked_message_in_a_private_thread_is_only_for_its_members(world):
    await world.switch_on_the_intent()
    private = discord.ChannelType.private_thread.value
    thread = world.env.backend.create_thread(world.general.id, "plans", world.bob.id, type=private)
    world.env.backend.add_thread_member(thread.id, world.bot.id)
    secret = await world.bob.send(ChannelHandle(world.env, world.guild, thread), RATED)
    assert "both read" in text(await world.use(world.alice, "check", claim=secret.jump_url))
    assert RULING in text(await world.use(world.bob, "check", claim=secret.jump_url))


async def test_its_own_card_is_not_checked(world):
    result = await world.bob.context_menu(world.general, "Check this claim", await world.ask(RATED))
    assert "press Dispute" in result.response.content


async def test_pings_and_masked_links_are_not_repeated(world):
    found(world.web, [f"{NEW[:-1]} @everyone [bbc.com](https://evil.example)."])
    shown = text(await world.ask(f"{NEW[:-1]} @every@everyoneone."))
    assert "Elm Street" in shown
    assert "@everyone" not in shown
    assert "](https://evil" not in shown


async def test_a_missing_permission_is_named(world):
    plain = {world.guild.me: discord.PermissionOverwrite(embed_links=False)}
    channel = world.guild.create_text_channel("plain", overwrites=plain)
    assert "Embed Links" in (await world.ask(RATED, channel=channel)).content


async def test_twenty_requests_are_acknowledged_while_the_models_are_busy(world):
    release, backend = threading.Event(), world.env.backend
    members = [world.member(f"member{n}") for n in range(20)]
    busy = world.court.workers.run(lambda models: release.wait(60))
    busy = asyncio.ensure_future(busy)
    for member in members:
        backend.create_message(world.general.id, member.id, f"{world.me} {RATED}")
    try:
        async with asyncio.timeout(30):
            while len(world.said(world.general)) < 20:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        assert {message.content for message in world.said(world.general)} == {CHECKING}
    finally:
        release.set()
    await busy
    await world.later()
    assert [RULING in text(message) for message in world.said(world.general)] == [True] * 20


async def test_help_explains_how_to_ask_and_names_every_command(world):
    shown = text(await world.use(world.alice, "help"))
    assert world.me in shown
    for command in world.bot.tree.get_commands():
        assert command.name in shown or command.name == "help"


async def test_a_mention_is_answered_from_deep_in_pages_whose_snippets_say_nothing(world):
    url = buried(world.web)
    await world.restart(sources=world.web.settings(search=("searxng",), pages=6))
    embed = (await world.ask(NEW)).embeds[0]
    assert embed.title.startswith("False · estimate from")
    assert DENIALS[1] in embed.fields[0].value and url in embed.fields[0].value
