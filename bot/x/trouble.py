"""What each of X's errors means, and how long to stay away after it."""

import datetime as dt
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pipeline.sources.service import SourceError

Json = dict[str, Any]

_FIRST_BACKOFF = dt.timedelta(seconds=15)
_FIRST_RATE_BACKOFF = dt.timedelta(minutes=1)
_WINDOW = dt.timedelta(minutes=15)
_UNTIL_FIXED = dt.timedelta(hours=1)
_FAILURES_WORTH_TELLING = 6
_BLOCKED = re.compile(r"\byou (?:are|have been) blocked\b|\bblocked you\b")
_LOCKED = re.compile(r"(?<![a-z])(?:locked|suspended)")


class XTrouble(SourceError):
    """A call to X did not succeed. The message says why, in plain words."""


class Wait(XTrouble):
    """Nothing happened, and the same call may work later."""


class Unsure(Wait):
    """X gave no clear answer, so a post or message may have arrived all the same."""


class Rejected(XTrouble):
    """X will never accept this call. Others are not affected."""


class Duplicate(Rejected):
    """X already has a post with this text."""


@dataclass(frozen=True, slots=True)
class Diagnosis:
    trouble: XTrouble
    backoff: dt.timedelta = dt.timedelta()
    everything: bool = False
    """The backoff holds for all of X, not only for the endpoint that was called."""
    tell: bool = False
    """The operator should know."""


def diagnose(
    status: int, headers: Mapping[str, str], body: Json, failures: int, now: dt.datetime
) -> Diagnosis:
    """Read a failed call. `failures` counts the endpoint's earlier failures in a row.

    `status` is 0 where nothing came back, and `body` is empty where it was not JSON.
    """
    problems = [body, *(error for error in body.get("errors", ()) if isinstance(error, dict))]
    said = " ".join(
        str(problem[key])
        for problem in problems
        for key in ("type", "title", "reason", "detail", "message")
        if key in problem
    ).lower()
    detail = next(
        (str(p[key])[:200] for p in problems for key in ("detail", "message") if key in p), ""
    )

    if "usage-capped" in said or "usagecapexceeded" in said:
        return _stopped(
            "X's monthly usage cap is reached. Raise it in X's developer console, or wait for"
            " the next billing cycle."
        )
    if "spendcapreached" in said or "spend cap" in said:
        return _stopped(
            "The spending cap that is set in X's developer console is reached. Raise it there, or"
            " wait for the next billing cycle."
        )
    if status == 402 or "creditsdepleted" in said:
        return _stopped("X's credits are used up. Buy more in X's developer console.")
    if status == 429:
        backoff = _until_reset(headers, now) or _doubled(_FIRST_RATE_BACKOFF, failures)
        return Diagnosis(Wait("X's rate limit is reached."), backoff)
    if status == 401 and body:
        return _stopped(
            "X does not accept the keys. Check the four CLAIMCOURT_X_ variables and this"
            " machine's clock, then restart."
        )
    if status == 403 and body:
        return _forbidden(said, detail)
    if status in (400, 404) and body:
        return Diagnosis(Rejected(f"X refused the request: {detail}"), tell=status == 400)
    # A 5xx, a proxy's HTML page, a broken connection, or a 200 that holds only errors.
    return Diagnosis(
        Unsure("X is not answering properly. The bot keeps trying."),
        _doubled(_FIRST_BACKOFF, failures),
        tell=failures + 1 >= _FAILURES_WORTH_TELLING,
    )


def is_gone(error: Json) -> bool:
    """Whether an error inside a 200 says that its post or account is deleted or hidden."""
    return str(error.get("type")).endswith(
        ("/resource-not-found", "/not-authorized-for-resource", "/resource-unavailable")
    )


def _forbidden(said: str, detail: str) -> Diagnosis:
    # X gives one status to all of these, so only its wording tells them apart.
    if "duplicate" in said:
        return Diagnosis(Duplicate("X already has this text."))
    if "not been mentioned" in said or "restricted who can reply" in said:
        return Diagnosis(Rejected("X does not allow the bot to reply to that post."))
    if "deleted or not visible" in said:
        return Diagnosis(Rejected("The post was deleted or hidden before the reply went out."))
    if any(sign in said for sign in ("recipient", "permission to dm", "cannot send messages")):
        return Diagnosis(Rejected("That person does not accept direct messages from the bot."))
    if _BLOCKED.search(said):
        return Diagnosis(Rejected("That person has blocked the bot."))
    if "user has been suspended" in said:
        return Diagnosis(Rejected("That person's account is suspended."))
    if _LOCKED.search(said):
        return _stopped("X has locked or suspended the bot's account. Sign in to X to see why.")
    if "client-forbidden" in said or "client-not-enrolled" in said:
        return _stopped("The app has no access to X's API. Check it in X's developer console.")
    if "oauth1" in said or "unsupported-authentication" in said:
        message = (
            'The X app lacks a permission. Set it to "Read and write and Direct message",'
            " regenerate the access token and its secret, then restart."
        )
        return Diagnosis(Wait(message), _UNTIL_FIXED, tell=True)
    return Diagnosis(Rejected(f"X refused the request: {detail}"), tell=True)


def _stopped(message: str) -> Diagnosis:
    trouble = Wait(f"{message} X is paused, and is tried again every hour.")
    return Diagnosis(trouble, _UNTIL_FIXED, everything=True, tell=True)


def _doubled(first: dt.timedelta, failures: int) -> dt.timedelta:
    return min(first * (1 << min(failures, 10)), _WINDOW)


def _until_reset(headers: Mapping[str, str], now: dt.datetime) -> dt.timedelta | None:
    """When the limit that ran out resets. Posting has daily limits beside the 15-minute one."""
    daily = ("x-user-limit-24hour", "x-app-limit-24hour")
    spent = [limit for limit in daily if headers.get(f"{limit}-remaining") == "0"]
    resets = [headers.get(f"{limit}-reset", "") for limit in ("x-rate-limit", *spent)]
    seconds = max((int(r) for r in resets if r.isdecimal()), default=0) - now.timestamp()
    return dt.timedelta(seconds=min(seconds, 86400) + 1) if seconds > 0 else None
