"""Asking about a card, and asking what is no claim."""

from tests.bot.discord.scenes import DENIALS, NEW, RATED, found, number, text

QUESTION = "How many people live in Harwick?"
ANSWER = "Harwick has a population of 48,200 people, according to the 2021 census."


async def test_a_reply_to_a_card_is_answered_from_what_is_stored(world):
    found(world.web)
    card = await world.ask(NEW)
    found(world.web, [])
    await world.restart()
    replied = card
    for asked, heading, says in (
        ("why?", "Why", "contradict it"),
        ("source?", "Sources", "https://paper1.example/story"),
        ("what about the other side?", "The other side", "Nothing that I read supports"),
    ):
        replied = await world.ask(asked, world.bob, reply_to=replied)
        assert replied.embeds[0].title.startswith(f"{heading}: ") and says in text(replied)
        assert number(replied) == number(card)
    assert DENIALS[1] in text(await world.ask("how do you know?"))
    assert "reply to my answer" in text(await world.ask("why?", world.mod))


async def test_without_a_mention_only_a_question_is_answered(world):
    await world.switch_on_the_intent()
    card = await world.ask(RATED)
    await world.bob.send(world.general, "thanks, that helps", reply_to=card)
    assert world.said(world.general) == [card]
    await world.bob.send(world.general, "where did you get that?", reply_to=card)
    assert "politifact.com" in text(world.said(world.general)[-1])
    assert "Unverified" in text(await world.ask(NEW, reply_to=card))
    await world.use(world.mod, "pause")
    assert "paused" in text(await world.ask("why?", reply_to=card))


async def test_a_private_check_is_explained_only_in_private(world):
    await world.use(world.alice, "check", claim=RATED, private=True)
    assert not (await world.ask("why?")).embeds
    await world.alice.user.send_dm(RATED)
    await world.alice.user.send_dm("source?")
    assert world.dms(world.alice)[-1].embeds[0].title.startswith("Sources")


async def test_an_open_question_gets_a_cited_passage_or_an_example(world):
    found(world.web, DENIALS)
    assert "I check claims. Send me one, such as" in text(await world.ask(QUESTION))
    world.clock.advance(hours=1)
    found(world.web, [DENIALS[0], ANSWER])
    answer = text(await world.ask(QUESTION))
    assert ANSWER in answer and "paper1.example" in answer and "not checked" in answer


async def test_source_after_a_passage_is_not_about_an_earlier_check(world):
    await world.ask(RATED)
    found(world.web, [ANSWER])
    assert ANSWER in text(await world.ask(QUESTION))
    assert "politifact.com" not in text(await world.ask("source?"))


async def test_a_request_for_a_fact_gets_a_passage_and_no_verdict(world):
    found(world.web, [ANSWER])
    answer = text(await world.ask("Tell me the population of Harwick."))
    assert ANSWER in answer and "not checked" in answer
    assert number(await world.ask("List prices in Harwick rose 5% in May."))
