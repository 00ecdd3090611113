import asyncio

import pytest
from aiohttp import web as http
from aiohttp.test_utils import TestServer

from bot.court.types import Answer
from tests.bot.court.scene import ANN, later, reports_that_it_was_signed, request

PROSE = "On Monday the mayor of Elmtown signed Bill 12."


@pytest.mark.parametrize("written", [PROSE, "", "The moon signed 99 bills in Paris."])
async def test_the_answer_does_not_wait_for_prose_and_only_sound_prose_replaces_it(
    make_online, web, inbox, written
):
    answered = asyncio.Event()
    inbox.trouble = lambda notice: answered.set()

    async def complete(_):
        await answered.wait()
        return http.json_response({"choices": [{"message": {"content": written}}]})

    app = http.Application()
    app.router.add_post("/v1/chat/completions", complete)
    web.results = reports_that_it_was_signed()
    async with TestServer(app, host="127.0.0.1") as server:
        rationale = {"writer": "openai", "base_url": str(server.make_url("/v1"))}
        async with make_online(rationale=rationale) as court:
            court.attach("chat", inbox)
            await court.submit(request())
            await court.drain()
            first, *edits = (answer.cards[0] for answer in inbox.bodies(Answer))
            await later(court, hours=1)
            last = await court.cards.get(first.id, ANN)
    assert not any(line.generated for line in first.judgement.whats_true)
    if written == PROSE:
        assert [line.text for line in edits[0].judgement.whats_true] == [PROSE]
        assert last.judgement == edits[0].judgement
    else:
        assert not edits and last.judgement == first.judgement
