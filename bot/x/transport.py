"""Calls to X: tweepy, with a timeout on each and the right backoff after each failure."""

import datetime as dt
import logging
import os
from collections import Counter
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import astuple, dataclass
from typing import Any, Self

import aiohttp
from oauthlib import oauth1
from yarl import URL

from bot.court.types import Clock
from bot.settings.x import API_URL
from bot.x.trouble import Json, Wait, XTrouble, diagnose, is_gone

log = logging.getLogger("bot.x.line")

Alert = Callable[[str, str], Awaitable[object]]
"""Tells the operator: a key that is told once a day, and the text."""

TIMEOUT = 20.0
_ALL = "everything"
_EVER = dt.datetime.fromtimestamp(0, dt.UTC)
_VARIABLES = tuple(
    f"CLAIMCOURT_X_{name}" for name in ("API_KEY", "API_SECRET", "ACCESS_TOKEN", "ACCESS_SECRET")
)


@dataclass(frozen=True, slots=True, repr=False)
class Keys:
    api_key: str
    api_secret: str
    access_token: str
    access_secret: str

    @classmethod
    def from_environment(cls) -> Self | None:
        """None where X is not set up at all; an error that names the gaps where it is half so."""
        values = {name: os.environ.get(name, "").strip() for name in _VARIABLES}
        missing = [name for name, value in values.items() if not value]
        if len(missing) == len(values):
            return None
        if missing:
            raise XTrouble(f"X needs four keys. Not set: {', '.join(missing)}.")
        return cls(*values.values())


@dataclass(frozen=True, slots=True)
class Backoff:
    until: dt.datetime
    reason: str
    since: dt.datetime = _EVER

    def holds(self, now: dt.datetime) -> bool:
        """A clock that is set back to before its start ends it, and does not stretch it."""
        return self.since <= now < self.until


class Transport:
    def __init__(
        self,
        keys: Keys,
        session: aiohttp.ClientSession,
        clock: Clock,
        alert: Alert | None = None,
        api_url: str = API_URL,
    ) -> None:
        from tweepy.asynchronous import AsyncClient

        # At DEBUG level these print the Authorization header and the secrets that sign it.
        for name in ("tweepy", "oauthlib"):
            logging.getLogger(name).setLevel(logging.INFO)
        self._tweepy = AsyncClient(
            consumer_key=keys.api_key,
            consumer_secret=keys.api_secret,
            access_token=keys.access_token,
            access_token_secret=keys.access_secret,
            return_type=aiohttp.ClientResponse,
        )
        self._tweepy.session = _Session(session, keys, api_url)
        self._clock = clock
        self._alert = alert
        self._backoffs: dict[str, Backoff] = {}
        self._failures: Counter[str] = Counter()
        self.access: str | None = None
        """What X last said that the keys may do, such as `read-write-directmessages`."""

    def backoffs(self) -> list[Backoff]:
        return [backoff for backoff in self._backoffs.values() if backoff.holds(self._clock())]

    def require_open(self, method: str) -> None:
        """Raise `Wait` if `method` is paused."""
        for scope in (_ALL, method):
            backoff = self._backoffs.get(scope)
            if backoff and backoff.holds(self._clock()):
                raise Wait(backoff.reason)

    async def call(self, method: str, *args: object, **params: object) -> Json:
        """Call a method of tweepy's client as the bot's account. Raises only `XTrouble`."""
        self.require_open(method)
        status, headers, body = await self._attempt(method, args, params)
        if 200 <= status < 300 and _answers(body):
            self._failures[method] = 0
            self.access = headers.get("x-access-level", self.access)
            return body
        found = diagnose(status, headers, body, self._failures[method], self._clock())
        reason = str(found.trouble)
        log.warning("X answered %s with %s: %s", method, status or "nothing", reason)
        if found.backoff:
            self._failures[method] += 1
            now = self._clock()
            backoff = Backoff(now + found.backoff, reason, now)
            self._backoffs[_ALL if found.everything else method] = backoff
        if found.tell and self._alert:
            await self._alert(f"x:{reason[:40]}", reason)
        raise found.trouble

    async def _attempt(
        self, method: str, args: tuple[object, ...], params: Mapping[str, object]
    ) -> tuple[int, Mapping[str, str], Json]:
        from tweepy import HTTPException

        try:
            try:
                response = await getattr(self._tweepy, method)(*args, user_auth=True, **params)
            except HTTPException as error:
                response = error.response
            body = await response.json()
        except aiohttp.ClientResponseError as error:
            return error.status, error.headers or {}, {}
        # tweepy raises ValueError on broken JSON, and AttributeError on an empty error body.
        except (aiohttp.ClientError, TimeoutError, ValueError, AttributeError):
            return 0, {}, {}
        return response.status, response.headers, body if isinstance(body, dict) else {}


def _answers(body: Json) -> bool:
    """A 200 may hold errors. It is an answer if it has results too, or says what is gone."""
    if errors := body.get("errors"):
        return "data" in body or all(map(is_gone, errors))
    return "data" in body or "meta" in body


@dataclass(frozen=True, slots=True)
class _Session:
    """tweepy has a fixed address and no timeout, and the session is shared with other callers."""

    session: aiohttp.ClientSession
    keys: Keys
    api_url: str

    def request(self, method: str, url: URL, *, headers: dict[str, str], **options: Any) -> object:
        address = self.api_url + url.raw_path_qs
        # A signature covers the address, so tweepy's own would not do for another.
        _, signature, _ = oauth1.Client(*astuple(self.keys)).sign(address, method)
        return self.session.request(
            method,
            URL(address, encoded=True),
            headers=headers | signature,
            timeout=aiohttp.ClientTimeout(TIMEOUT),
            **options,
        )
