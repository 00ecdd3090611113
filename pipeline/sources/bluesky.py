"""An account's own posts on Bluesky, through the public API."""

import datetime as dt

from pydantic import AwareDatetime, BaseModel, Field

from pipeline.sources.service import Service
from pipeline.types import Account, Post

_PAGE = 50
_PAGES = 4


class _Author(BaseModel):
    did: str = ""
    handle: str


class _Record(BaseModel):
    text: str = ""


class _Post(BaseModel):
    uri: str
    author: _Author
    record: _Record
    # The record's own `createdAt` is whatever its author wrote, so a post could be backdated.
    time: AwareDatetime = Field(alias="indexedAt")


class _Item(BaseModel):
    post: _Post
    reason: object = None


class _Reply(BaseModel):
    feed: list[_Item]
    cursor: str | None = None


async def author_feed(bluesky: Service, account: Account, since: dt.datetime | None) -> list[Post]:
    """The newest page, and earlier ones back to `since`: the API has no such parameter itself."""
    posts: list[Post] = []
    query: dict[str, str | int] = {"actor": account.handle, "filter": "posts_no_replies"}
    query["limit"] = _PAGE
    for _ in range(_PAGES):
        reply = await bluesky.ask("/xrpc/app.bsky.feed.getAuthorFeed", query, _Reply)
        own = [
            item.post
            for item in reply.feed
            if item.reason is None
            and account.handle.lower() in (item.post.author.handle.lower(), item.post.author.did)
        ]
        posts += [_post(post, account) for post in own if post.record.text]
        if not (since and reply.cursor) or any(post.time <= since for post in own):
            break
        query["cursor"] = reply.cursor
    return posts


def _post(post: _Post, account: Account) -> Post:
    key = post.uri.rpartition("/")[2]
    url = f"https://bsky.app/profile/{account.handle}/post/{key}"
    time = post.time.astimezone(dt.UTC)
    return Post(account.platform, account.handle, key, post.record.text, time, url, account.name)
