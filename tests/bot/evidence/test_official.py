import asyncio
import datetime as dt
import sqlite3
from dataclasses import replace

import pytest

from pipeline.sources.service import SourceError
from pipeline.sources.wikidata import official_accounts
from pipeline.types import Account, Claim, Post
from storage.accounts import Accounts
from storage.posts import Posts
from tests.fakeweb import rss

CLAIM = Claim("Eastbrook Transit is closing the night routes.")
NAME = "Eastbrook Transit"
BLUESKY = Account(NAME, "bluesky", "transit.example")
X = Account(NAME, "x", "EastbrookBus")
DENIAL = "No night route will close."
AUTHOR_FEED = "/xrpc/app.bsky.feed.getAuthorFeed"


class Api:
    """X as the gatherer sees it. The real client has its own tests."""

    def __init__(self):
        self.posts, self.cursors, self.looked_up, self.capped = [], [], [], False

    async def timeline(self, handle, since_id):
        self.cursors.append(since_id)
        return [post for post in self._posts() if int(post.id) > int(since_id or 0)]

    async def missing(self, ids):
        self.looked_up += ids
        return set(ids) - {post.id for post in self._posts()}

    def _posts(self):
        if self.capped:
            raise SourceError("the spending cap is reached")
        return self.posts


def texts(evidence):
    return [post.text for post in evidence.posts]


async def stored(db, clock):
    return [post.id for post in await Posts(db).about(["night"], [X], clock(), 99)]


async def test_only_an_accounts_own_relevant_posts_are_evidence(gatherer, web, db, clock):
    await Accounts(db).add([BLUESKY])
    web.skeet(BLUESKY.handle, DENIAL, clock())
    web.skeet(BLUESKY.handle, "Happy holidays to the drivers!", clock())
    web.skeet(BLUESKY.handle, "Night routes are closing!", clock(), author="rumours.example")
    [post] = (await gatherer.posts(CLAIM)).posts
    assert (post.text, post.author) == (DENIAL, NAME)
    assert post.url == "https://bsky.app/profile/transit.example/post/k0"


async def test_accounts_are_polled_while_a_check_is_open(make_gatherer, web, db, clock):
    await Accounts(db).add([BLUESKY, Account("Westbrook Water", "bluesky", "water.example")])
    assert not (await make_gatherer().posts(CLAIM)).posts
    clock.advance(minutes=15)
    for text in [DENIAL, *(f"Delay on line {number}." for number in range(60))]:
        web.skeet(BLUESKY.handle, text, clock())
    restarted = make_gatherer()
    await restarted.official.poll(restarted.inquiry())
    web.skeets.clear()
    assert texts(await restarted.posts(CLAIM)) == [DENIAL]
    assert {request.query["actor"] for request in web.asked(AUTHOR_FEED)} == {BLUESKY.handle}

    clock.advance(days=2)
    web.requests.clear()
    await restarted.official.poll(restarted.inquiry())
    await restarted.official.purge(restarted.inquiry())
    assert not web.requests
    assert not await Posts(db).any()


async def test_a_press_feed_is_read_conditionally_and_only_dated_items(gatherer, web, db, clock):
    items = [
        ("https://transit.example/1", "Night routes stay", "<p>None will close.</p>", clock()),
        ("https://transit.example/0", "Night routes close", "", None),
    ]
    await Accounts(db).add([Account(NAME, "rss", web.serve("/press", rss(items)))])
    for _ in range(2):
        assert texts(await gatherer.posts(CLAIM)) == ["Night routes stay. None will close."]
        clock.advance(hours=1)
    assert "If-None-Match" in web.asked("/press")[1].headers


async def test_an_account_on_a_blocked_site_is_not_polled(make_gatherer, web, db, clock):
    items = [("https://transit.example/1", "Night routes stay", "", clock())]
    await Accounts(db).add([BLUESKY, Account(NAME, "rss", web.serve("/press", rss(items)))])
    assert texts(await make_gatherer().posts(CLAIM))
    clock.advance(hours=1)
    web.requests.clear()
    blocking = make_gatherer(block_sites=("127.0.0.1", "bsky.app"))
    await blocking.official.poll(blocking.inquiry())
    assert not texts(await blocking.posts(CLAIM))
    assert not (web.asked("/press") or web.asked(AUTHOR_FEED))


async def test_a_feed_address_is_guarded_like_a_link(make_gatherer, web, db):
    await Accounts(db).add([Account(NAME, "rss", web.serve("/press", rss([])))])
    assert (await make_gatherer(allow_hosts=()).posts(CLAIM)).failed == ("press feeds",)
    assert not web.asked("/press")


async def test_many_claims_at_once_read_an_account_once(make_gatherer, web, db):
    await Accounts(db).add([BLUESKY])
    web.hang(AUTHOR_FEED)
    gatherer = make_gatherer(timeout="1s")
    found = await asyncio.gather(*(gatherer.posts(CLAIM) for _ in range(5)))
    assert {evidence.failed for evidence in found} == {("Bluesky",)}
    assert len(web.asked(AUTHOR_FEED)) == 1


async def test_x_is_read_from_a_cursor_and_its_cap_stops_no_other(gatherer, web, db, clock):
    await Accounts(db).add([X, BLUESKY])
    gatherer.x = api = Api()
    api.posts = [Post("x", X.handle.lower(), "7", DENIAL, clock())]
    assert texts(await gatherer.posts(CLAIM)) == [DENIAL]
    clock.advance(hours=1)
    api.capped = True
    web.skeet(BLUESKY.handle, "Night routes run as usual.", clock())
    found = await gatherer.posts(CLAIM)
    assert (len(found.posts), found.failed) == (2, ("X accounts",))
    assert api.cursors == [None, "7"]


async def test_posts_deleted_on_x_are_purged_within_a_day(make_gatherer, db, clock):
    purged = []

    async def on_deleted(platform, ids):
        purged.append((platform, ids))

    await Accounts(db).add([X])
    gatherer = make_gatherer(on_deleted=on_deleted)
    gatherer.x = api = Api()
    api.posts = [Post("x", X.handle, id_, DENIAL, clock()) for id_ in "12"]
    await gatherer.posts(CLAIM)
    del api.posts[0]
    clock.advance(hours=21)
    for _ in range(2):
        await gatherer.official.purge(gatherer.inquiry())
    assert await stored(db, clock) == ["2"]
    assert (purged, sorted(api.looked_up)) == ([("x", ["1"])], ["1", "2"])

    await gatherer.posts(CLAIM)
    api.capped = True
    clock.advance(hours=24)
    await gatherer.official.purge(gatherer.inquiry())
    assert await stored(db, clock) == []


async def test_an_archives_posts_are_looked_up_only_when_cited(gatherer, db, clock):
    await Accounts(db).add([X])
    archive = [Post("x", X.handle, "1", DENIAL, clock()), Post("x", X.handle, "2", "Hi", clock())]
    await Posts(db).add(archive)
    gatherer.x = api = Api()
    await gatherer.official.purge(gatherer.inquiry())
    assert await stored(db, clock) == ["1"]
    assert not (await gatherer.posts(CLAIM)).posts
    assert (api.looked_up, await stored(db, clock)) == (["1"], [])


async def test_imported_posts_serve_offline_up_to_as_of(make_gatherer, web, db, clock, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    await Accounts(db).add([X, BLUESKY])
    await Posts(db).add([Post("x", X.handle, "1", DENIAL, clock())])
    gatherer, spoken = make_gatherer(), Claim('We close "night" NEAR(routes*', speaker=NAME)
    assert texts(await gatherer.posts(spoken, clock().date())) == [DENIAL]
    assert texts(await gatherer.posts(CLAIM, dt.date(2026, 3, 1))) == []
    assert not web.requests


async def test_an_import_counts_changes_and_a_failed_one_changes_nothing(db, clock):
    post = Post("x", X.handle, "1", "Night buses run.", clock())
    assert [await Posts(db).add([p]) for p in (post, post, replace(post, text="Hi"))] == [1, 0, 1]
    assert [await Accounts(db).add([a]) for a in (X, X, replace(X, aliases=("ET",)))] == [1, 0, 1]
    with pytest.raises(sqlite3.IntegrityError):
        await Posts(db).add([replace(post, id="2"), replace(post, id="3", text=None)])
    with pytest.raises(sqlite3.IntegrityError):
        await Accounts(db).add([BLUESKY, replace(X, name=None)])
    assert await stored(db, clock) == []
    assert await Accounts(db).all() == (replace(X, aliases=("ET",)),)


async def test_an_unknown_name_is_looked_up_once(make_gatherer, web, clock, models):
    if models.tagger is None:
        pytest.skip("spaCy's statistical model is not installed")
    web.entity("Dana Reyes", P12361=["reyes.example"])
    web.skeet("reyes.example", DENIAL, clock())
    claim = Claim("Dana Reyes is closing the night routes.")
    web.serve("/w/api.php", status=500)
    assert (await make_gatherer().posts(claim)).failed == ("Wikidata",)
    web.handlers.clear()
    for _ in range(2):
        assert texts(await make_gatherer().posts(claim)) == [DENIAL]
    assert len(web.asked("/w/api.php")) == 3


@pytest.mark.parametrize(
    ("namesake", "linked"),
    [
        ({"wikipedias": 12}, False),
        ({"wikipedias": 90}, False),
        ({"wikipedias": 2}, True),
        ({"wikipedias": 30, "P31": [{"id": "Q4167410"}]}, True),
    ],
    ids=["rival", "famous with no account", "obscure", "disambiguation page"],
)
async def test_an_ambiguous_name_links_to_nobody(gatherer, web, namesake, linked):
    web.entity("Eastbrook", 30, P2002=["eastbrook"])
    web.entity("Eastbrook", **namesake)
    web.entity("Eastbrook Rovers", 99, P2002=["rovers"])
    found = await official_accounts(gatherer.outside.wikidata, "Eastbrook")
    assert [account.handle for account in found] == ["eastbrook"] * linked


async def test_former_and_malformed_handles_are_left_out(gatherer, web):
    former = [("old", {"qualifiers": {"P582": []}}), ("wrong", {"rank": "deprecated"})]
    web.entity("Eastbrook", P2002=[*former, "../me", "current"], P1019=["file:///feed"])
    found = await official_accounts(gatherer.outside.wikidata, "Eastbrook")
    assert [account.handle for account in found] == ["current"]
