"""The bot on X: one loop that purges, reads and sends, and outlives any trouble in them."""

import asyncio
import datetime as dt
import logging
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from bot import wording
from bot.court.interfaces import XCourt
from bot.x.client import XClient
from bot.x.drafting import PLATFORM, Drafter
from bot.x.inbox import Inbox
from bot.x.retention import Retention
from bot.x.sender import Sender
from bot.x.transport import Keys
from bot.x.trouble import XTrouble
from storage.xdrafts import Draft, Kind, State

log = logging.getLogger(__name__)

_TICK = 5.0
_MESSAGES_EVERY = dt.timedelta(seconds=90)
"""X allows 15 reads of direct messages in 15 minutes, and some polls need a second page."""
_PURGE_EVERY = dt.timedelta(minutes=1)
_REVIEW_RETRY = dt.timedelta(minutes=1)
_SHELF_LIFE = dt.timedelta(days=2)


class XAdapter:
    """Building one attaches it to the court. `run` it as a task, and cancel that to stop.

    `on_draft` shows a draft to its reviewers, and is called again later if it raises.
    """

    def __init__(
        self,
        court: XCourt,
        keys: Keys,
        *,
        on_draft: Callable[[Draft], Awaitable[object]] | None = None,
        session: aiohttp.ClientSession | None = None,
    ) -> None:
        self._court = court
        self._settings = court.settings.x
        self._on_draft = on_draft
        self._client = XClient(
            keys,
            self._settings,
            court.x_store,
            session or court.session,
            court.clock,
            court.operator.alert,
        )
        drafter = Drafter(court)
        self._drafts = court.x_store.drafts
        self._cursors = court.x_store.cursors
        self._inbox = Inbox(court, self._client, drafter)
        self._retention = Retention(court, self._client)
        self._sender = Sender(self._client, self._drafts, court.x_store.mentions, court.clock)
        self._last: dict[str, dt.datetime] = {}
        self._read_mentions = False
        court.attach(PLATFORM, drafter)
        court.read_x_with(self._client)
        court.privacy.holders.append(self._retention)
        court.operator.reporters.append(self.status)

    async def run(self) -> None:
        while True:
            await self.tick()
            await asyncio.sleep(_TICK)

    async def tick(self) -> None:
        """Do whatever is due. Nothing is sent unless a "stop" could have been read first."""
        # Purging comes first, so that it has first call on the day's money.
        if self._is_due("purge", _PURGE_EVERY):
            await _survive(self._retention.purge)
            await _survive(partial(self._drafts.expire, self._court.clock() - _SHELF_LIFE))
        if self._is_due("mentions", self._settings.poll):
            self._read_mentions = await self._poll("X mentions", self._inbox.read_mentions)
        due = self._is_due("messages", max(self._settings.poll, _MESSAGES_EVERY))
        read_messages = due and await self._poll("X messages", self._inbox.read_messages)
        if self._read_mentions:
            await _survive(partial(self._send, Kind.REPLY, Kind.POST))
            if read_messages:
                await _survive(partial(self._send, Kind.DM))
        if self._is_due("review", _REVIEW_RETRY) and await _survive(self._announce):
            self._last.pop("review", None)

    async def status(self) -> str:
        spent = await self._client.budget.spent()
        split = ", ".join(f"{purpose} ${dollars:.2f}" for purpose, dollars in spent.items())
        waiting = wording.counted(len(await self._drafts.pending()), "draft")
        line = (
            f"X: {self._settings.mode} mode, ${sum(spent.values()):.2f} of"
            f" ${self._settings.daily_cap:.2f} spent today{split and f' ({split})'},"
            f" {waiting} to review."
        )
        waits = {b.reason: b.until for b in self._client.transport.backoffs()}
        return " ".join([line, *(f"{why} Next try {at:%H:%M} UTC." for why, at in waits.items())])

    def _is_due(self, job: str, every: dt.timedelta) -> bool:
        """A last time that lies in the future means that the clock was set back."""
        now, last = self._court.clock(), self._last.get(job)
        if last and last <= now < last + every:
            return False
        self._last[job] = now
        return True

    async def _poll(self, source: str, read: Callable[[], Awaitable[None]]) -> bool:
        async def recorded() -> None:
            try:
                await read()
            except XTrouble as trouble:
                await self._cursors.failed(source, str(trouble))
                raise
            await self._cursors.succeeded(source, self._court.clock())

        return await _survive(recorded)

    async def _send(self, *kinds: Kind) -> None:
        drafts = await self._drafts.sendable(*kinds)
        live = self._settings.mode != "dry-run"
        if drafts and live and not await self._court.operator.is_paused():
            for draft in drafts:
                went = await _survive(partial(self._sender.send, draft))
                # What holds up a first attempt, a limit or an outage, holds up the rest too.
                if not went and draft.state is State.APPROVED:
                    return

    async def _announce(self) -> None:
        if self._on_draft:
            for draft in await self._drafts.unannounced():
                await self._on_draft(draft)
                await self._drafts.mark_announced(draft.id)


async def _survive(work: Callable[[], Awaitable[None]]) -> bool:
    """Whether it succeeded. Nothing that goes wrong on X may reach the rest of the bot."""
    try:
        await work()
    except XTrouble as trouble:
        log.debug("X: %s", trouble)
    except Exception:
        log.exception("Work on X failed, and will be tried again")
    else:
        return True
    return False
