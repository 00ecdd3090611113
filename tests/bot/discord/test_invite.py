import discord
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from yarl import URL

from bot.discord.invite import Application, TokenProblem, check_token, invite_url

USER = {"id": "42", "username": "Claimcourt", "discriminator": "0", "avatar": None}
APPLICATION = {"id": "42", "name": "Claimcourt", "description": "", "icon": None, "owner": USER}
APPLICATION |= {"bot_public": True, "bot_require_code_grant": False, "verify_key": ""}


@pytest.fixture
async def api(monkeypatch):
    async def answer(request):
        good = request.headers["Authorization"] == "Bot good"
        body = USER if "users" in request.path else APPLICATION | {"flags": 1 << 19}
        response = web.json_response(body if good else {"code": 0}, status=200 if good else 401)
        response.headers["Content-Type"] = "application/json"  # discord.py allows no charset
        return response

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    async with TestServer(app, host="127.0.0.1") as server:
        monkeypatch.setattr(discord.http.Route, "BASE", f"http://127.0.0.1:{server.port}")
        yield server


def test_the_invite_asks_only_to_read_and_reply():
    query = URL(invite_url(42)).query
    asked = {name for name, on in discord.Permissions(int(query["permissions"])) if on}
    assert (query["client_id"], query["scope"]) == ("42", "bot applications.commands")
    assert asked == {
        "read_messages",
        "read_message_history",
        "send_messages",
        "send_messages_in_threads",
        "embed_links",
        "attach_files",
    }


async def test_a_good_token_names_its_application_and_intent(api):
    assert await check_token("good") == Application(42, "Claimcourt", reads_messages=True)


@pytest.mark.parametrize("token", ["stale-secret", "stale\nsecret"])
async def test_a_bad_token_is_explained_and_not_repeated(api, token):
    with pytest.raises(TokenProblem, match="Reset Token") as raised:
        await check_token(token)
    assert "secret" not in str(raised.value)


async def test_an_outage_is_not_blamed_on_the_token(api):
    await api.close()
    with pytest.raises(TokenProblem, match="Check the network"):
        await check_token("good")
