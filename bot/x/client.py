"""What the bot asks of X, each call priced against the daily cap."""

from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp

from bot.court.types import Clock
from bot.settings.x import XSettings
from bot.x.budget import Budget, OverBudget, Purpose
from bot.x.posts import Message, XPost, messages_in, posts_in
from bot.x.text import has_link
from bot.x.transport import Alert, Keys, Transport
from bot.x.trouble import Json, Rejected, Unsure, Wait, XTrouble, is_gone
from pipeline.types import Post
from storage.xstore import XStore

_FIELDS = [
    *("attachments", "author_id", "created_at", "display_text_range", "entities"),
    *("in_reply_to_user_id", "note_tweet", "referenced_tweets"),
]
_WITH_PICTURES = {
    "tweet_fields": _FIELDS,
    "expansions": ["attachments.media_keys"],
    "media_fields": ["type", "url"],
}
_MESSAGE_FIELDS = ["created_at", "dm_conversation_id", "entities", "sender_id", "text"]
_SMALLEST_PAGE = 5
_LARGEST_PAGE = 100
_LONGEST_TIMELINE = 3200


@dataclass(frozen=True, slots=True)
class Identity:
    id: str
    handle: str


class XClient:
    """Every method raises `XTrouble`, and at once while X is paused or the cap is reached."""

    def __init__(
        self,
        keys: Keys,
        settings: XSettings,
        store: XStore,
        session: aiohttp.ClientSession,
        clock: Clock,
        alert: Alert,
    ) -> None:
        self.transport = Transport(keys, session, clock, alert, settings.api_url)
        self.budget = Budget(store.spending, settings.daily_cap, clock)
        self._prices = settings.prices
        self._cursors = store.cursors
        self._alert = alert
        self._me: Identity | None = None

    async def me(self) -> Identity:
        if self._me is None:
            async with self._reserve(Purpose.READING, self._prices.user_read):
                page = await self.transport.call("get_me")
                user = await self._user(Purpose.READING, page.get("data"))
            self._me = Identity(user["id"], user["username"])
        return self._me

    async def mentions(self, since_id: str | None) -> list[XPost]:
        """Oldest first. With no `since_id`, only the latest few, to find where to start."""
        price, found, token = self._prices.mention, list[XPost](), None
        while True:
            page = await self._read(
                (Purpose.READING, price, _LARGEST_PAGE if token else _SMALLEST_PAGE),
                "get_users_mentions",
                (await self.me()).id,
                since_id=since_id,
                pagination_token=token,
                **_WITH_PICTURES,
            )
            found += posts_in(page)
            token = page.get("meta", {}).get("next_token")
            if not token or since_id is None or await self._too_many(len(found), price, "mentions"):
                return found[::-1]

    async def messages(self, since_id: str | None) -> list[Message]:
        """Direct messages, oldest first. With no `since_id`, only the latest few."""
        price, found, token = self._prices.dm_read, list[Message](), None
        while True:
            # X has no since_id here and bills old messages again each day, hence small pages.
            page = await self._read_messages(
                20 if token else _SMALLEST_PAGE, pagination_token=token
            )
            batch = messages_in(page)
            found += (fresh := [m for m in batch if int(m.id) > int(since_id or 0)])
            token = page.get("meta", {}).get("next_token")
            done = not token or since_id is None or len(fresh) < len(batch)
            if done or await self._too_many(len(found), price, "direct messages"):
                return found[::-1]

    async def conversation(self, person: str) -> list[Message]:
        """The latest direct messages between the bot and one person."""
        return messages_in(await self._read_messages(10, participant_id=person))

    async def own_posts(self, since_id: str | None) -> list[XPost]:
        """All the bot's posts and replies after `since_id`. With none, only the latest."""
        found, token = list[XPost](), None
        while True:
            page = await self._read(
                (Purpose.READING, self._prices.mention, _LARGEST_PAGE),
                "get_users_tweets",
                (await self.me()).id,
                since_id=since_id,
                pagination_token=token,
                tweet_fields=_FIELDS,
            )
            found += posts_in(page)
            token = page.get("meta", {}).get("next_token")
            if not token or since_id is None or len(found) >= _LONGEST_TIMELINE:
                return found

    async def look_up(self, id: str) -> XPost | None:
        """None if it is deleted or hidden."""
        page = await self._look_up(Purpose.READING, [id], **_WITH_PICTURES)
        return next(iter(posts_in(page)), None)

    async def post(self, id: str) -> Post | None:
        """One post with its author, for a link that someone asks about."""
        async with self._reserve(Purpose.READING, self._prices.user_read):
            page = await self._look_up(
                Purpose.READING, [id], tweet_fields=_FIELDS, expansions=["author_id"]
            )
            if "data" not in page:
                return None
            authors = page.get("includes", {}).get("users", [None])
            user = await self._user(Purpose.READING, authors[0])
        return _published(posts_in(page)[0], user["username"], user.get("name"))

    async def timeline(self, handle: str, since_id: str | None) -> list[Post]:
        """An account's newest posts after `since_id`, oldest first, without replies or reposts."""
        page = await self._read(
            (Purpose.ACCOUNTS, self._prices.post_read, 25 if since_id else 10),
            "get_users_tweets",
            await self._id_of(handle),
            since_id=since_id,
            exclude=["replies", "retweets"],
            tweet_fields=_FIELDS,
        )
        if "data" not in page and page.get("errors"):
            raise Rejected(f"@{handle} is protected, suspended or gone.")
        return [_published(post, handle) for post in reversed(posts_in(page))]

    async def missing(self, ids: Iterable[str]) -> set[str]:
        """Those posts that X says are deleted or hidden. Silence about one is not a deletion."""
        asked, gone = sorted(ids), set[str]()
        for start in range(0, len(asked), _LARGEST_PAGE):
            page = await self._look_up(Purpose.PURGING, asked[start : start + _LARGEST_PAGE])
            errors = filter(is_gone, page.get("errors", ()))
            gone.update(error.get("resource_id") or error.get("value") for error in errors)
        return gone.intersection(asked)

    async def reply(self, text: str, mention: str, bystanders: Sequence[str]) -> str:
        """Give the reply's id. X would notify the whole thread but for `bystanders`."""
        sent = await self._write(
            self._prices.reply,
            "create_tweet",
            text=text,
            in_reply_to_tweet_id=mention,
            exclude_reply_user_ids=list(bystanders) or None,
        )
        return str(sent["id"])

    async def publish(self, text: str) -> str:
        price = self._prices.post_with_link if has_link(text) else self._prices.post
        return str((await self._write(price, "create_tweet", text=text))["id"])

    async def message(self, text: str, person: str) -> str:
        sent = await self._write(
            self._prices.dm, "create_direct_message", participant_id=person, text=text
        )
        return str(sent["dm_event_id"])

    async def _write(self, price: float, method: str, **params: object) -> Json:
        self.transport.require_open(method)
        async with self._reserve(Purpose.SENDING, price):
            # Paid first, so that a crash can only overstate the day's spending.
            await self.budget.pay(Purpose.SENDING, price)
        try:
            body = await self.transport.call(method, **params)
            if "data" not in body:
                raise Rejected("The post or person is no longer on X.")
        except XTrouble as trouble:
            if not isinstance(trouble, Unsure):
                await self.budget.pay(Purpose.SENDING, -price)
            raise
        return dict(body["data"])

    async def _read(
        self, bill: tuple[Purpose, float, int], method: str, *args: object, **params: object
    ) -> Json:
        """One page of a list. `bill` is its purpose, the price of an item, and its size."""
        purpose, price, size = bill
        async with self._reserve(purpose, price * size):
            page = await self.transport.call(method, *args, max_results=size, **params)
            await self._pay_for(purpose, price, page)
        return page

    async def _read_messages(self, size: int, **params: object) -> Json:
        return await self._read(
            (Purpose.READING, self._prices.dm_read, size),
            "get_direct_message_events",
            event_types=["MessageCreate"],
            dm_event_fields=_MESSAGE_FIELDS,
            **params,
        )

    async def _look_up(self, purpose: Purpose, ids: list[str], **params: object) -> Json:
        async with self._reserve(purpose, self._prices.post_read * len(ids)):
            page = await self.transport.call("get_tweets", ids, **params)
            await self._pay_for(purpose, self._prices.post_read, page)
        return page

    async def _id_of(self, handle: str) -> str:
        """Kept for good: it saves a read a day, and a handle that changes hands cannot mislead."""
        name = f"x-id:{handle.lower()}"
        if known := await self._cursors.get(name):
            return known
        async with self._reserve(Purpose.ACCOUNTS, self._prices.user_read):
            page = await self.transport.call("get_user", username=handle)
            if "data" not in page:
                raise Rejected(f"X has no account @{handle}.")
            user = await self._user(Purpose.ACCOUNTS, page["data"])
        await self._cursors.set(name, user["id"])
        return str(user["id"])

    async def _user(self, purpose: Purpose, user: Json | None) -> Json:
        if user is None:
            raise Wait("X did not say whose account this is.")
        await self.budget.pay_for_reads(purpose, {f"@{user['id']}": self._prices.user_read})
        return user

    async def _pay_for(self, purpose: Purpose, price: float, page: Json) -> None:
        await self.budget.pay_for_reads(purpose, {i["id"]: price for i in page.get("data", ())})

    async def _too_many(self, count: int, price: float, what: str) -> bool:
        """A backlog dearer than the cap could never be read to its end, on any day."""
        if count * price < self.budget.cap / 2:
            return False
        await self._alert(
            "x:backlog", f"More {what} wait on X than x.daily_cap can buy. The oldest are skipped."
        )
        return True

    @asynccontextmanager
    async def _reserve(self, purpose: Purpose, dollars: float) -> AsyncIterator[None]:
        try:
            async with self.budget.reserve(purpose, dollars):
                yield
        except OverBudget as over:
            await self._alert("x:cap", str(over))
            raise


def _published(post: XPost, handle: str, name: str | None = None) -> Post:
    url = f"https://x.com/{handle}/status/{post.id}"
    return Post("x", handle, post.id, post.text, post.time, url, name)
