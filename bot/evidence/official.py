"""The official accounts of the entities in claims: finding them, polling them, and forgetting."""

import asyncio
import datetime as dt
from collections.abc import Awaitable, Callable, Sequence
from typing import Any
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.evidence.outside import Inquiry, Outside
from bot.settings.sources import SourceSettings
from pipeline.exfake.linking import Entities, entities, post_search, shipped_accounts
from pipeline.sources.bluesky import author_feed
from pipeline.sources.feeds import press_releases, read_feed
from pipeline.sources.wikidata import official_accounts
from pipeline.sources.x import XReader
from pipeline.types import Account, Claim, Post
from storage.accounts import Accounts
from storage.database import Database
from storage.posts import Posts

Run = Callable[..., Awaitable[Any]]
OnDeleted = Callable[[str, list[str]], Awaitable[object]]

_SOURCES = {"x": "X accounts", "bluesky": "Bluesky", "rss": "press feeds"}
_HOMES = {"x": "https://x.com/", "bluesky": "https://bsky.app/"}
_POSTS = 20
_ACCOUNTS = 10
_LOOKUPS = 3
_FRESH = dt.timedelta(seconds=30)
_LOOKUP_LASTS = dt.timedelta(days=30)
_GRACE = dt.timedelta(hours=1)
"""Accounts stay watched a little past the last step, which may run late."""
# X wants a deleted post purged within a day. Asking earlier leaves time for another try.
_ASK_X_AFTER = dt.timedelta(hours=20)
_X_ALLOWS = dt.timedelta(hours=23)


class OfficialAccounts:
    def __init__(
        self,
        settings: SourceSettings,
        db: Database,
        outside: Outside,
        run: Run,
        clock: Callable[[], dt.datetime],
        watch: dt.timedelta,
        on_deleted: OnDeleted | None,
    ) -> None:
        self.x: XReader | None = None
        self._settings = settings
        self._db = db
        self._accounts = Accounts(db)
        self._posts = Posts(db)
        self._outside = outside
        self._run = run
        self._clock = clock
        self._watch = watch + _GRACE
        self._fresh = min(_FRESH, settings.poll_interval)
        self._on_deleted = on_deleted
        self._linked: LRUCache[tuple[str, int], Entities] = LRUCache(4096)
        self._reading: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()

    async def about(
        self, claim: Claim, as_of: dt.date | None, inquiry: Inquiry
    ) -> tuple[Post, ...]:
        """The posts that best match a claim, by the accounts of the entities that it names."""
        online = self._outside.fetcher.online
        if not (online or await self._posts.any()):
            return ()
        accounts = await self._accounts_in(claim, inquiry)
        if online and accounts:
            await self._accounts.watch(accounts, self._clock() + self._watch)
            await asyncio.gather(*(self._refresh(a, self._fresh, inquiry) for a in accounts))
        posts = await self._posts.about(*post_search(claim.text, accounts), _end_of(as_of), _POSTS)
        # An archive is too dear to look up whole, so its posts are looked up as they are cited.
        gone = await self._purge_deleted([p.id for p in posts if p.platform == "x"], inquiry)
        return tuple(post for post in posts if not (post.platform == "x" and post.id in gone))

    async def poll(self, inquiry: Inquiry) -> None:
        for account in await self._accounts.watched(self._clock()):
            if not is_blocked(account, self._settings):
                await self._refresh(account, dt.timedelta.min, inquiry)

    async def purge(self, inquiry: Inquiry) -> None:
        """Drop what no open check needs, and what X has deleted or has not vouched for in time."""
        now = self._clock()
        await self._accounts.unwatch(now)
        await self._accounts.forget_lookups(now - _LOOKUP_LASTS)
        await self._posts.drop_unwatched()
        await self._purge_deleted(None, inquiry)
        await self._posts.remove("x", await self._posts.unseen("x", now - _X_ALLOWS))

    async def _accounts_in(self, claim: Claim, inquiry: Inquiry) -> list[Account]:
        directory = tuple(_distinct([*shipped_accounts(), *await self._accounts.all()]))
        named = await self._link(claim.text, directory)
        accounts = list(named.accounts)
        if claim.speaker:
            accounts += (await self._link(claim.speaker, directory)).accounts
        lookups = (self._look_up(name, inquiry) for name in named.unlinked[:_LOOKUPS])
        accounts += [account for found in await asyncio.gather(*lookups) for account in found]
        return [a for a in _distinct(accounts) if not is_blocked(a, self._settings)][:_ACCOUNTS]

    async def _link(self, text: str, directory: tuple[Account, ...]) -> Entities:
        key = (text, hash(directory))
        if (found := self._linked.get(key)) is None:
            found = self._linked[key] = await self._run(entities, text, directory)
        return found

    async def _look_up(self, name: str, inquiry: Inquiry) -> tuple[Account, ...]:
        now = self._clock()
        found = await self._accounts.looked_up(name, now - _LOOKUP_LASTS)
        if found is None and (wikidata := self._outside.wikidata):
            found = await inquiry.ask(wikidata.name, official_accounts(wikidata, name))
            if found is not None:
                await self._accounts.remember(name, found, now)
        return found or ()

    async def _refresh(self, account: Account, fresh: dt.timedelta, inquiry: Inquiry) -> None:
        """Store an account's new posts, unless it was read within `fresh`."""
        readers = {"x": self.x, "bluesky": self._outside.bluesky, "rss": self._outside.fetcher}
        if not readers.get(account.platform):
            return
        source = _SOURCES[account.platform]
        # Many claims about one person arrive together, and X charges for each reading.
        lock = self._reading.setdefault((account.platform, account.handle.lower()), asyncio.Lock())
        waited = lock.locked()
        async with lock:
            now = self._clock()
            polled, cursor = await self._accounts.progress(account)
            if polled and now - polled < (self._fresh if waited else fresh):
                return
            if waited:
                # The reading waited for has failed. Repeating it would queue timeouts end to end.
                inquiry.missed(source)
            elif found := await inquiry.ask(source, self._read(account, polled, cursor)):
                async with self._db.transaction():
                    await self._posts.add(found[0], seen=now)
                    await self._accounts.polled(account, found[1] or cursor, now)

    async def _read(
        self, account: Account, polled: dt.datetime | None, cursor: str | None
    ) -> tuple[Sequence[Post], str | None]:
        """New posts, and the next cursor."""
        if account.platform == "x" and self.x:
            posts = await self.x.timeline(account.handle, cursor)
            return posts, posts[-1].id if posts else None
        if account.platform == "bluesky" and self._outside.bluesky:
            return await author_feed(self._outside.bluesky, account, polled), None
        items, cursor = await read_feed(self._outside.press(), account.handle, cursor)
        return press_releases(items, account), cursor

    async def _purge_deleted(self, among: Sequence[str] | None, inquiry: Inquiry) -> set[str]:
        """Ask X about the posts that it has not shown lately, and remove those that are gone."""
        now = self._clock()
        if not self.x or not (ids := await self._posts.unseen("x", now - _ASK_X_AFTER, among)):
            return set()
        gone = await inquiry.ask(_SOURCES["x"], self.x.missing(ids))
        if gone is None:
            return set()
        if gone and self._on_deleted:
            await self._on_deleted("x", sorted(gone))
        await self._posts.remove("x", gone)
        await self._posts.confirm("x", ids, now)
        return gone


def is_blocked(account: Account, settings: SourceSettings) -> bool:
    """Whether an account publishes on a blocked site. A feed's handle is its address."""
    return settings.blocks(_HOMES.get(account.platform, account.handle))


def _distinct(accounts: Sequence[Account]) -> list[Account]:
    """The later of two entries for one handle wins, so an import overrides the shipped list."""
    return list({(a.platform, a.handle.lower()): a for a in accounts}.values())


def _end_of(as_of: dt.date | None) -> dt.datetime:
    if isinstance(as_of, dt.datetime):
        return as_of
    return dt.datetime.combine(as_of or dt.date.max, dt.time.max, dt.UTC)
