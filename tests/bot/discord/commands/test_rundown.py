import asyncio
import csv
import io

import pytest

from bot.court import rundown_queue
from bot.court.items import Options
from bot.court.types import Person, Request, Viewer
from pipeline.limits import Refused
from pipeline.sources.page import Kind, Page
from tests.bot.discord.scenes import NEW, RATED, RULING, found, text
from tests.documents import pdf
from tests.fakeweb import article

OTHER = "Burglaries in Harwick rose 18 percent last year."
SPEECH = f"Good evening. {NEW} {OTHER} {RATED}"


async def rows(message):
    [file] = message.attachments
    return list(csv.DictReader(io.StringIO((await file.read()).decode("utf-8-sig"))))


def asked_by(person, server):
    return Request(person, Viewer(Person("discord", person), server), "")


async def test_a_file_gets_a_summary_and_a_file_with_every_claim(world):
    found(world.web)
    speech = ("speech.pdf", pdf(f"Good evening. {NEW}", RATED))
    answer = await world.use(world.alice, "checkall", file=speech, speaker="@everyone Ruiz")
    shown = text(answer)
    assert shown.startswith("2 claims in 3 sentences: 1 with a ruling, 1 estimated")
    assert shown.index(RULING) < shown.index(NEW) and "@everyone" not in shown
    assert [(row["place"], row["said"], row["verdict"]) for row in await rows(answer)] == [
        ("p. 2", RATED, "false"),
        ("p. 1", NEW, "false"),
    ]


async def test_a_link_is_read(world):
    link = world.web.serve("/speech", article("Remarks", *["Thank you all for coming."] * 9, RATED))
    assert RULING in text(await world.use(world.alice, "checkall", text=link))


async def test_searches_count_against_the_quota_and_stop_at_it(world):
    await world.use(world.admin, "settings", quota=2)
    answer = await world.use(world.alice, "checkall", text=SPEECH)
    assert RULING in text(answer) and "with no search: 1" in text(answer)
    assert len(await rows(answer)) == 3
    assert "daily quota" in (await world.ask(RATED, world.bob)).content
    assert "daily quota" in text(await world.use(world.bob, "checkall", text=RATED))


async def test_it_obeys_and_starts_the_cooldown(world):
    await world.use(world.admin, "settings", cooldown=60)
    await world.use(world.alice, "checkall", text=RATED)
    assert "cooldown" in text(await world.use(world.alice, "checkall", text=RATED))


async def test_a_mistake_is_named(world):
    assert "Give either" in text(await world.use(world.alice, "checkall"))
    broken = ("speech.pdf", pdf(RATED)[:200])
    assert "damaged" in text(await world.use(world.alice, "checkall", file=broken))


async def test_a_server_gets_one_at_a_time_and_a_person_a_few_a_day(court):
    turn = court.rundown_queue.turn
    async with turn(asked_by("1", "a")), turn(asked_by("2", "b")):
        with pytest.raises(Refused, match="another text"):
            await turn(asked_by("3", "c")).__aenter__()
    for _ in range(rundown_queue.PER_DAY - 1):
        async with turn(asked_by("1", "a")):
            with pytest.raises(Refused, match="another text"):
                await turn(asked_by("2", "a")).__aenter__()
    with pytest.raises(Refused, match="within a day"):
        await turn(asked_by("1", "a")).__aenter__()


async def test_an_ordinary_check_is_answered_before_the_next_sentence_is_read(court):
    waiting = []

    async def told(stage, done, total):
        waiting.append((await court.operator.status()).waiting)
        if len(waiting) == 1:
            await court.submit(Request("1", Viewer(Person("discord", "2"), "b"), RATED))

    await court.workers.warm()
    speech = Page(Kind.DOCUMENT, SPEECH)
    async with asyncio.timeout(60):
        await court.rundown_queue.run(asked_by("1", "a"), speech, Options(), told)
    assert len(waiting) > 4 and not any(waiting)


async def test_when_time_runs_out_it_says_how_far_it_got(court, clock):
    async def told(stage, done, total):
        clock.advance(minutes=4)

    speech = Page(Kind.DOCUMENT, SPEECH)
    rundown = await court.rundown_queue.run(asked_by("1", "a"), speech, Options(), told)
    assert [(item.said, item.searched) for item in rundown.items] == [(NEW, False)]
    assert rundown.notes == ["Time ran out: only the first 2 sentences were read."]
