"""Templates, with everything that keeps other people's text as text."""

import base64
import datetime as dt
import hashlib
import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from yarl import URL

from bot import wording
from bot.court.archive import linked
from bot.files.exports import claim_review, signer
from bot.pages import chart
from bot.pages.checks import STANCES, Check
from bot.settings import Settings
from pipeline.exfake import labels, near
from pipeline.exfake.statements import undoubled
from pipeline.text.printing import printable

_STYLE = (files(__package__) / "templates/style.css").read_text("utf-8")
_STYLE_HASH = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
POLICY = (
    f"default-src 'none'; style-src 'sha256-{_STYLE_HASH}'; img-src data:; "
    "form-action 'self'; base-uri 'none'"
)
"""No script runs, and nothing is loaded from anywhere."""
_MENTION = re.compile(r"<@[!&]?\d{1,24}>")


def templates(settings: Settings) -> Environment:
    environment = Environment(
        loader=PackageLoader("bot.pages"),
        autoescape=True,
        finalize=_cleaned,
        undefined=StrictUndefined,
        auto_reload=False,
    )
    environment.filters |= {"web": _web, "day": wording.day, "time": _time, "undoubled": undoubled}
    environment.globals |= {
        "publisher": settings.pages.publisher,
        "style": Markup(_STYLE),
        "policy": POLICY,
        "wording": wording,
        "labels": labels,
        "near": near,
        "stances": STANCES,
        "points": lambda check: chart.points(check, settings.schedule.steps),
        "review": lambda check: _review(check, settings),
    }
    return environment


def _review(check: Check, settings: Settings) -> dict[str, Any] | None:
    """Like the page, it names no member's link."""
    card = linked(check.card, settings.pages)
    if not (review := claim_review(card, signer(card, settings.pages.publisher))):
        return None
    # The numbers of checks run on through private ones, and would count them.
    del review["identifier"]
    if not check.saved:
        review["itemReviewed"].pop("appearance", None)
    for part, key in ((review, "claimReviewed"), (review["reviewRating"], "ratingExplanation")):
        part[key] = _cleaned(part[key])
    return {"@context": "https://schema.org", **review}


def _cleaned(value: object) -> object:
    """Without Discord's user ids, or characters that would reverse the words around them."""
    if isinstance(value, str) and not isinstance(value, Markup):
        return _MENTION.sub("@someone", printable(value))
    return value


def _web(url: str | None) -> URL | None:
    """The address, if it is one that a page may link to."""
    try:
        address = URL(url or "").with_user(None)
    except (ValueError, IndexError):
        return None
    return address if address.scheme in ("http", "https") and address.raw_host else None


def _time(time: dt.datetime) -> str:
    return f"{wording.day(time.date())}, {time:%H:%M} UTC"
