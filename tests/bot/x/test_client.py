"""Real tweepy against the loopback X: reading, paying, and each kind of error."""

import asyncio
import json
import logging
from dataclasses import replace

import pytest
from aiohttp import web
from pydantic import ValidationError

from bot.settings.x import XSettings
from bot.x import transport
from bot.x.client import XClient
from bot.x.doctor import check_keys
from bot.x.posts import posts_in
from bot.x.transport import Keys
from bot.x.trouble import Duplicate, Rejected, Unsure, Wait, XTrouble
from storage.database import Database
from storage.xstore import XStore
from tests.bot.x.fakex import BOT, KEYS, PROBLEM, html_page, problem, spend_cap, usage_cap


@pytest.fixture
def alerts():
    return []


@pytest.fixture
async def connect(session, clock, tmp_path, alerts):
    async def alert(key, text):
        alerts.append(text)

    db = await Database.open(tmp_path / "x.db")
    yield lambda keys=KEYS, **settings: XClient(
        keys, XSettings(**settings), XStore(db), session, clock, alert
    )
    await db.close()


@pytest.fixture
async def client(connect):
    client = connect()
    await client.me()
    return client


async def waits(client, x, clock, seconds):
    """Mentions are not asked for until `seconds` have passed."""
    before = len(x.calls)
    clock.advance(seconds=seconds - 1)
    with pytest.raises(Wait):
        await client.mentions("1")
    clock.advance(seconds=1)
    return len(x.calls) == before


async def test_mentions_come_oldest_first_across_pages(client, x):
    posts = [x.post("ana", f"@{BOT} claim {n}") for n in range(130)]
    found = await client.mentions(posts[4].id)
    assert [post.id for post in found] == [post.id for post in posts[5:]]
    assert await client.mentions(posts[-1].id) == []


@pytest.mark.parametrize("says_post", [False, True])
async def test_a_long_post_is_read_whole_with_its_real_links(client, x, says_post):
    x.says_post = says_post
    text = "Fares & fees rose. " * 20 + "See https://example.org/a?b=1&c=2"
    above = x.post("bo", "Hello")
    post = x.post("ana", text, parent=above, image="https://pbs.twimg.com/media/1.jpg")
    found = await client.look_up(post.id)
    assert (found.text, found.parent, found.images) == (text, above.id, (post.image,))


def test_recorded_answers_from_x_are_understood(shared):
    recorded = shared / "data/samples/x_api_v2/get_users_mentions.json"
    page = json.loads(recorded.read_text("utf-8"))[0]["body"]
    for item in page["data"]:
        item |= {"author_id": "7", "created_at": "2022-10-07T22:43:18.000Z"}
    posts = posts_in(page)
    assert len(posts) == page["meta"]["result_count"]
    assert all("twitter" in post.typed and "&amp;" not in post.text for post in posts)


async def test_an_accounts_timeline_leaves_out_replies_and_reposts(client, x):
    first = x.post("transit", "Fares stay as they are.")
    x.post("transit", "Thanks", parent=x.post("ana", "Good"))
    x.post("transit", "RT", quoted=x.post("bo", "Free buses"), repost=True)
    last = x.post("transit", "Night routes run.")
    assert [post.id for post in await client.timeline("transit", None)] == [first.id, last.id]
    [post] = await client.timeline("transit", first.id)
    assert post.url == f"https://x.com/transit/status/{last.id}"
    assert x.calls.count("user") == 1
    with pytest.raises(Rejected, match="no account @nobody"):
        await client.timeline("nobody", None)


async def test_one_post_is_read_with_its_author(client, x):
    post = x.post("transit", "Fares stay.")
    found = await client.post(post.id)
    assert (found.handle, found.text) == ("transit", "Fares stay.")
    post.deleted = True
    assert await client.post(post.id) is None


async def test_only_posts_that_x_calls_gone_are_missing(client, x):
    kept, deleted, unlucky = (x.post("ana", text).id for text in "abc")
    errors = [
        {"resource_id": deleted, "type": PROBLEM + "resource-not-found"},
        {"resource_id": unlucky, "title": "Internal Error", "type": "about:blank"},
    ]
    x.fail("lookup", web.json_response({"data": [{"id": kept, "text": "a"}], "errors": errors}))
    assert await client.missing([kept, deleted, unlucky]) == {deleted}


async def test_the_ledger_agrees_with_what_x_bills(client, x, clock):
    mention = x.post("ana", f"@{BOT} hello")
    official = x.post("transit", "Fares stay.")
    x.dm("ana", "follow")
    for _ in range(2):
        await client.mentions("1")
        await client.messages("1")
        await client.timeline("transit", None)
        await client.post(official.id)
    await client.reply("One", mention.id, [])
    await client.publish("Two")
    await client.publish("Three https://example.org/a")
    await client.message("Four", x.id_of("ana"))
    with pytest.raises(Duplicate):
        await client.publish("Two")
    assert sum((await client.budget.spent()).values()) == pytest.approx(x.bill[clock().date()])


async def test_calls_made_together_stay_under_the_cap_until_the_next_day(connect, x, clock, alerts):
    client = connect(daily_cap=0.05)
    await asyncio.gather(*(client.publish(f"Post {n}") for n in range(9)), return_exceptions=True)
    assert len(x.timeline) == 3
    assert "x.daily_cap" in alerts[0]
    with pytest.raises(Wait, match="spending cap"):
        await connect(daily_cap=0.05).publish("After a restart")
    clock.advance(days=1)
    assert await client.publish("Tomorrow")


async def test_official_accounts_leave_half_the_cap_for_replies(connect, x):
    client = connect(daily_cap=0.2)
    for handle in ("transit", "mayor"):
        for n in range(10):
            x.post(handle, f"News {n}")
    await client.timeline("transit", None)
    with pytest.raises(Wait, match="half"):
        await client.timeline("mayor", None)
    assert await client.reply("Still here", x.post("ana", f"@{BOT} hi").id, [])


async def test_a_backlog_dearer_than_the_cap_is_cut_short(connect, x, alerts):
    posts = [x.post("ana", f"@{BOT} {n}") for n in range(400)]
    found = await connect(daily_cap=0.2).mentions("1")
    assert (found[-1].id, len(found)) == (posts[-1].id, 105)
    assert "oldest are skipped" in alerts[0]


@pytest.mark.parametrize("limit", ["x-rate-limit", "x-user-limit-24hour"])
async def test_a_429_is_waited_out_until_its_reset(client, x, clock, alerts, limit):
    headers = {f"{limit}-remaining": "0", f"{limit}-reset": str(int(clock().timestamp()) + 4000)}
    x.fail("mentions", problem(429, "Too Many Requests", headers=headers))
    with pytest.raises(Wait, match="rate limit"):
        await client.mentions("1")
    assert await client.publish("Other endpoints go on")
    assert await waits(client, x, clock, 4001)
    assert (await client.mentions("1"), alerts) == ([], [])


@pytest.mark.parametrize("answer", [lambda: problem(429, "Slow down"), lambda: html_page(429)])
async def test_a_429_without_a_reset_is_waited_out_longer_each_time(client, x, clock, answer):
    for seconds in (60, 120, 240, 480, 900, 900):
        x.fail("mentions", answer())
        with pytest.raises(Wait, match="rate limit"):
            await client.mentions("1")
        assert await waits(client, x, clock, seconds)
    assert await client.mentions("1") == []


@pytest.mark.parametrize(
    ("answer", "advice"),
    [
        (usage_cap, "monthly usage cap"),
        (spend_cap, "spending cap that is set in X's developer console"),
        (lambda: problem(403, "No credits.", "CreditsDepleted"), "Buy more"),
        (lambda: problem(403, "Your account is suspended."), "locked or suspended"),
        (lambda: problem(402, "No credits.", "CreditsDepleted"), "Buy more"),
        (lambda: problem(401, "Unauthorized"), "CLAIMCOURT_X_"),
        (lambda: problem(403, "Your account is temporarily locked."), "locked or suspended"),
        (lambda: problem(403, "Use a Project.", type=PROBLEM + "client-forbidden"), "no access"),
    ],
)
async def test_trouble_with_the_account_pauses_all_of_x(client, x, clock, alerts, answer, advice):
    x.fail("create", answer())
    with pytest.raises(Wait, match=advice):
        await client.publish("Hello")
    assert advice in alerts[0]
    assert await waits(client, x, clock, 3600)
    assert await client.mentions("1") == []


async def test_a_missing_permission_pauses_only_its_endpoint(client, x, alerts):
    x.fail("events", problem(403, "Not configured.", type=PROBLEM + "oauth1-permissions"))
    with pytest.raises(Wait):
        await client.messages("1")
    assert "Direct message" in alerts[0]
    assert await client.mentions("1") == []


async def test_a_403_about_one_post_or_person_holds_nothing_else_up(client, x, alerts):
    deleted = x.post("ana", f"@{BOT} hi", deleted=True)
    unsummoned = x.post("bo", "Hello", parent=x.post("cy", "Hi"))
    x.closed_dms.add("ana")
    with pytest.raises(Rejected, match="deleted or hidden"):
        await client.reply("One", deleted.id, [])
    with pytest.raises(Rejected, match="does not allow"):
        await client.reply("Two", unsummoned.id, [])
    with pytest.raises(Rejected, match="does not accept"):
        await client.message("Three", x.id_of("ana"))
    assert alerts == []
    with pytest.raises(Rejected, match="not permitted"):
        await client.publish("long " * 70)
    assert "not permitted" in alerts[0]
    assert await client.publish("Four")


@pytest.mark.parametrize(
    "detail",
    [
        "You are blocked from replying to this user.",
        "You have been blocked from the author of this tweet.",
        "User has been suspended.",
    ],
)
async def test_another_persons_block_or_suspension_is_not_the_bots(client, x, alerts, detail):
    x.fail("create", problem(403, detail))
    with pytest.raises(Rejected, match="That person"):
        await client.reply("One", x.post("ana", f"@{BOT} hi").id, [])
    assert await client.publish("Two")
    assert alerts == []


async def test_all_own_posts_since_a_mention_are_read(client, x):
    mention = x.post("ana", f"@{BOT} hi")
    reply = x.post(BOT, "Hello", parent=mention)
    for n in range(120):
        x.post(BOT, f"Post {n}")
    assert (await client.own_posts(mention.id))[-1].id == reply.id
    assert len(await client.own_posts(None)) == 100


def test_a_post_with_no_time_is_dated_by_its_id():
    [post] = posts_in({"data": [{"id": "1212092628029698048"}]})
    assert f"{post.time:%Y-%m-%d %H:%M:%S}" == "2019-12-31 19:26:16"


async def hang(request):
    await asyncio.sleep(1)


async def hang_up(request):
    request.transport.close()
    return web.Response()


@pytest.mark.parametrize(
    "answer",
    [
        lambda: problem(503, "Service Unavailable"),
        lambda: html_page(502),
        lambda: html_page(403),
        lambda: html_page(200),
        lambda: web.json_response(text="{broken", status=500),
        lambda: web.json_response(text="", status=500),
        lambda: web.json_response({"errors": [{"title": "Internal Error"}]}),
        lambda: hang,
        lambda: hang_up,
    ],
)
@pytest.mark.filterwarnings("ignore:coroutine .ClientResponse.json")  # tweepy, on an empty body
async def test_no_clear_answer_means_a_short_backoff(client, x, clock, alerts, answer, monkeypatch):
    x.fail("create", answer())
    with monkeypatch.context() as patch, pytest.raises(Unsure):
        patch.setattr(transport, "TIMEOUT", 0.3)
        await client.publish("Hello")
    with pytest.raises(Wait):
        await client.publish("Too soon")
    clock.advance(seconds=15)
    await client.publish("In time")
    assert ([post.text for post in x.timeline], alerts) == (["In time"], [])


async def test_the_operator_hears_of_an_outage_that_lasts(client, x, clock, alerts):
    for _ in range(6):
        assert alerts == []
        x.fail("mentions", html_page(503))
        with pytest.raises(Unsure):
            await client.mentions("1")
        clock.advance(minutes=15)
    assert "not answering" in alerts[0]


async def test_no_key_reaches_a_log(connect, caplog):
    caplog.set_level(logging.DEBUG)
    with pytest.raises(Wait):
        await connect(replace(KEYS, api_secret="wrong-s3cret")).me()
    assert "does not accept the keys" in caplog.text
    assert not any(part in caplog.text + repr(KEYS) for part in ("s3cret", KEYS.access_token))


async def test_doctor_names_the_account_or_the_remedy(session, x):
    assert await check_keys(KEYS, session) == BOT
    x.access = "read"
    with pytest.raises(XTrouble, match="regenerate"):
        await check_keys(KEYS, session)


async def test_calls_go_to_the_configured_address_and_are_signed_for_it(connect, session, x):
    x.origin = session.origin
    assert await connect(api_url=f"{x.origin}/").mentions("1") == []
    assert await check_keys(KEYS, session, x.origin) == BOT
    with pytest.raises(XTrouble, match="does not accept the keys"):
        await check_keys(KEYS, session)


@pytest.mark.parametrize("url", ["", "api.x.com", "ftp://a", "http://a:port", "https://a/?b=c"])
def test_the_address_must_be_one(url):
    with pytest.raises(ValidationError, match="must be a web address"):
        XSettings(api_url=url)


def test_half_a_set_of_keys_names_the_rest(monkeypatch):
    assert Keys.from_environment() is None
    for name in ("API_KEY", "API_SECRET", "ACCESS_TOKEN"):
        monkeypatch.setenv(f"CLAIMCOURT_X_{name}", "value")
    with pytest.raises(XTrouble, match=r"Not set: CLAIMCOURT_X_ACCESS_SECRET\."):
        Keys.from_environment()
