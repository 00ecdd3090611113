"""Notices on their way out: stored with the change that they announce, deleted once sent."""

import asyncio
import datetime as dt
import logging
import secrets
from collections.abc import Awaitable, Callable, Collection
from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from pydantic import Field

from bot.court.pause import Pause
from bot.court.queue import WorkQueue
from bot.court.types import (
    Adapter,
    Alert,
    Answer,
    Cause,
    Clock,
    Destination,
    Dispute,
    NewRuling,
    Notice,
    Route,
    TryLater,
    Undeliverable,
    Update,
)
from storage.codec import decode, encode
from storage.database import Database, StorageError
from storage.disputes import StoredDisputes
from storage.outbox import StoredNotice, StoredNotices
from storage.requests import Requests

log = logging.getLogger("bot.outbox")

AT_ONCE = 8
SEND_SECONDS = 60
GIVE_UP = dt.timedelta(days=3)
ALERT_EVERY = dt.timedelta(days=1)
_FIRST_WAIT, _LONGEST_WAIT = 5, 3600

Body = Update | NewRuling | Dispute | Alert
_BODY: Any = Annotated[Body, Field(discriminator="kind")]


class Outbox:
    """Each platform has its own queue, so that trouble on one never holds up another."""

    def __init__(
        self, db: Database, answer_to: Callable[[int], Awaitable[Answer | None]], clock: Clock
    ) -> None:
        self._db = db
        self._notices = StoredNotices(db)
        self._requests = Requests(db)
        self._disputes = StoredDisputes(db)
        self._pause = Pause(db)
        self._answer_to = answer_to
        self._clock = clock
        self._adapters: dict[str, Adapter] = {}
        self._unrecorded: dict[int, tuple[StoredNotice, str | None]] = {}
        """Sent, but not yet crossed off, because the database would not take the write."""
        self._unstored_alerts: dict[str, dt.datetime] = {}
        self.queues: dict[str, WorkQueue[int]] = {}

    def attach(self, platform: str, adapter: Adapter) -> None:
        self._adapters[platform] = adapter
        if platform not in self.queues:
            due = partial(self._due, platform)
            self.queues[platform] = WorkQueue(due, self._send, AT_ONCE, self._clock)

    def kick(self) -> None:
        for queue in self.queues.values():
            queue.kick()

    async def post(self, to: Destination, body: Body) -> None:
        card = body.card.id if isinstance(body, Update | Dispute) else None
        by = body.by if isinstance(body, Dispute) else None
        async with self._db.transaction():
            replaces = None
            if isinstance(body, Update):
                body, replaces = await self._merged(to, body)
            await self._notices.add(to, encode(body), card, by, self._clock(), replaces)
            self._db.after_commit(self.kick)

    async def _merged(self, to: Destination, update: Update) -> tuple[Update, int | None]:
        """A step takes the place of one that is still unsent, as after a platform's outage."""
        if not (waiting := await self._notices.latest_about(update.card.id, to)):
            return update, None
        earlier = decode(_BODY, waiting[1])
        steps = isinstance(earlier, Update) and earlier.cause is update.cause is Cause.STEP
        # The earlier one may have arrived after all, so two changes must not cancel out.
        if not steps or (earlier.changed and update.changed):
            return update, None
        return replace(update, previous=earlier.previous), waiting[0]

    async def answer(self, request: int) -> None:
        await self._notices.add_answer(request, self._clock())
        self._db.after_commit(self.kick)

    async def refresh(
        self,
        case: int,
        *,
        place: str | None = None,
        since: dt.datetime | None = None,
        only_private: bool = False,
    ) -> None:
        """Edit the answers that show this case."""
        await self._notices.add_edits(case, place, since, self._clock(), only_private=only_private)
        self._db.after_commit(self.kick)

    async def alert(self, key: str, text: str) -> None:
        """Tell the operator, in the log and on every platform, at most once a day for a key."""
        try:
            async with self._db.transaction():
                if await self._notices.first_alert(key, self._clock(), ALERT_EVERY):
                    self._db.after_commit(partial(log.warning, text))
                    for platform in list(self._adapters):
                        await self.post(Destination(platform, Route.OPERATOR), Alert(text))
        except StorageError:
            await self._alert_unstored(key, text)

    async def _alert_unstored(self, key: str, text: str) -> None:
        """One attempt with nothing stored, because the trouble may be the database itself."""
        last, now = self._unstored_alerts.get(key), self._clock()
        if last and now - last < ALERT_EVERY:
            return
        self._unstored_alerts[key] = now
        log.warning(text)
        sends = (
            adapter.deliver(
                Notice(secrets.token_hex(12), Destination(name, Route.OPERATOR), Alert(text))
            )
            for name, adapter in self._adapters.items()
        )
        timed = (asyncio.wait_for(send, SEND_SECONDS) for send in sends)
        await asyncio.gather(*timed, return_exceptions=True)

    async def _due(self, platform: str, taken: Collection[int]) -> list[int]:
        paused = await self._pause.get()
        return await self._notices.due(platform, self._clock(), paused, len(taken) + AT_ONCE)

    async def _send(self, id: int) -> None:
        if id not in self._unrecorded:
            if (stored := await self._notices.begin(id)) is None:
                return
            try:
                self._unrecorded[id] = stored, await self._deliver(stored)
            except Undeliverable as error:
                log.info("A %s on %s cannot arrive: %s", stored.to.route, stored.to.platform, error)
                self._unrecorded[id] = stored, None
            except StorageError:
                raise
            except Exception as error:
                await self._retry(id, stored, error)
                return
        stored, message = self._unrecorded[id]
        async with self._db.transaction():
            await self._notices.remove(id)
            if stored.request:
                await self._requests.answered_in(stored.request, message)
            elif (review := _review_in(stored)) and review.decision:
                await self._disputes.remove(review.id)
            elif review:
                await self._disputes.shown_in(review.id, message)
        del self._unrecorded[id]

    async def _deliver(self, stored: StoredNotice) -> str | None:
        """Gives the message that later edits go to."""
        body: Answer | Body | None
        if review := _review_in(stored):
            body = replace(review, replaces=await self._disputes.message(review.id))
        elif stored.body:
            body = decode(_BODY, stored.body)
        else:
            body = await self._answer_to(stored.request or 0)
        replaces = body.replaces if isinstance(body, Answer) else None
        if body is None or (stored.edit and not replaces):
            return None
        notice = Notice(stored.nonce, stored.to, body, stored.attempts > 1)
        async with asyncio.timeout(SEND_SECONDS):
            return await self._adapters[stored.to.platform].deliver(notice) or replaces

    async def _retry(self, id: int, stored: StoredNotice, error: Exception) -> None:
        platform, now = stored.to.platform, self._clock()
        if isinstance(error, TryLater):
            log.info("%s asks for a wait of %.0f s: %s", platform, error.seconds, error)
            wait = max(error.seconds, 1)
        elif now - stored.created < GIVE_UP:
            log.warning("Sending on %s failed, and will be tried again.", platform, exc_info=error)
            wait = min(_FIRST_WAIT * 2 ** min(stored.attempts - 1, 20), _LONGEST_WAIT)
        else:
            await self._notices.remove(id)
            text = f"A message on {platform} was dropped after {GIVE_UP.days} days of failures."
            await self.alert(f"outbox.{platform}", f"{text} The log has the cause.")
            return
        await self._notices.postpone(id, now + dt.timedelta(seconds=wait))


def _review_in(stored: StoredNotice) -> Dispute | None:
    """A dispute, or its outcome, on its way to the review channel."""
    body = decode(_BODY, stored.body) if stored.body and stored.to.route is Route.CHANNEL else None
    return body if isinstance(body, Dispute) else None
