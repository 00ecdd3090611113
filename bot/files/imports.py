"""The files that `claimcourt import` takes. Each is read whole before anything is stored."""

import datetime as dt
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from bot.files.dates import DateOrder
from bot.files.rows import Columns, Row
from bot.files.tables import read_table
from pipeline.limits import CLAIM_CHARS, URL_CHARS, Refused
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.text.plain import unescaped
from pipeline.types import Account, FactCheck, Post, site_of

T = TypeVar("T")

_FAULTS_SHOWN = 10
_HANDLE_COLUMNS = {"x_handle": "x", "bluesky_handle": "bluesky", "feed": "rss"}
_PLATFORMS = {"x": "x", "twitter": "x", "bluesky": "bluesky", "rss": "rss"}
_HANDLES = {
    "x": re.compile(r"(?:https?://(?:www\.)?(?:x|twitter)\.com/|@)?(\w{1,15})/?", re.A),
    "bluesky": re.compile(r"(?:https?://bsky\.app/profile/|@)?([\w-]+[.:][\w.:-]+)/?", re.A),
    "rss": re.compile(r"(https?://\S+)"),
}


def read_factchecks(path: Path, order: DateOrder | None = None) -> list[FactCheck]:
    return _read_all(path, [["url"], ["statement"], ["ruling"]], _factcheck, order)


def read_accounts(path: Path) -> list[Account]:
    rows = _read_all(path, [["name"], ["handle", *_HANDLE_COLUMNS]], _accounts, None)
    return [account for row in rows for account in row]


def read_posts(path: Path, order: DateOrder | None = None) -> list[Post]:
    return _read_all(path, [["handle"], ["id"], ["time"], ["text"]], _post, order)


def _read_all(
    path: Path, columns: Columns, record: Callable[[Row], T], order: DateOrder | None
) -> list[T]:
    """Every record, or a refusal that lists the bad rows, so that one pass can mend them."""
    records, faults = [], []
    for row in read_table(path, columns, order):
        try:
            records.append(record(row))
        except Refused as fault:
            faults.append(f"{path}: {fault}")
    if len(faults) > _FAULTS_SHOWN:
        faults[_FAULTS_SHOWN:] = [f"… and {len(faults) - _FAULTS_SHOWN:,} more bad rows."]
    if faults:
        raise Refused("\n".join([*faults, "Nothing was imported."]))
    if not records:
        raise Refused(f"{path} has no rows.")
    return records


def _factcheck(row: Row) -> FactCheck:
    url, statement, label = _link(row), row.required("statement"), row.required("ruling")
    if len(statement) > CLAIM_CHARS:
        raise row.refused(f'"statement" is longer than {CLAIM_CHARS:,} characters')
    site = site_of(url)
    return FactCheck(
        url=url,
        statement=statement,
        rating=parse_ruling(label),
        ruling=ruling_name(label),
        label=own_words(label),
        speaker=row.text("speaker"),
        stated=row.date("stated"),
        published=row.date("published"),
        title=row.text("title"),
        text=row.text("text"),
        publisher=row.text("publisher") or ("PolitiFact" if site == "politifact.com" else site),
    )


def _accounts(row: Row) -> list[Account]:
    name = row.required("name")
    if not {"handle", *_HANDLE_COLUMNS} & row.cells.keys():
        raise row.refused('"handle" is missing')
    columns = _HANDLE_COLUMNS | {"handle": _platform(row)}
    return [
        Account(name, platform, _handle(row, column, platform), _aliases(row), row.text("wikidata"))
        for column, platform in columns.items()
        if row.text(column)
    ]


def _aliases(row: Row) -> tuple[str, ...]:
    listed = row.cells.get("aliases")
    names = listed if isinstance(listed, list) else re.split("[;|]", row.text("aliases") or "")
    aliases = [row.within({"aliases": name}).text("aliases") for name in names]
    if (nickname := row.text("nickname")) and (surname := row.text("surname")):
        aliases.append(f"{nickname} {surname}")
    return tuple(filter(None, aliases))


def _post(row: Row) -> Post:
    platform, post_id, text = _platform(row), row.required("id"), row.required("text")
    handle = _handle(row, "handle", platform)
    url = _link(row) if row.text("url") else None
    if (time := row.time("time")) is None:
        raise row.refused('"time" is missing or empty')
    if platform == "x":
        if not re.fullmatch(r"[0-9]{1,20}", post_id):
            raise row.refused(
                f'id "{post_id[:40]}" is not the id of an X post. Spreadsheets round long '
                "numbers, unless the column is formatted as text"
            )
        # X's API and its archives both escape &, < and >.
        text, url = unescaped(text), url or f"https://x.com/{handle}/status/{post_id}"
    return Post(platform, handle, post_id, text, time.astimezone(dt.UTC), url, row.text("author"))


def _platform(row: Row) -> str:
    name = row.text("platform") or "x"
    if name.lower() not in _PLATFORMS:
        raise row.refused(f'platform "{name[:40]}" is not x, bluesky or rss')
    return _PLATFORMS[name.lower()]


def _handle(row: Row, column: str, platform: str) -> str:
    handle = row.required(column)
    if len(handle) > URL_CHARS or not (found := _HANDLES[platform].fullmatch(handle)):
        raise row.refused(f'{column} "{handle[:40]}" is not an account on {platform}')
    return found[1]


def _link(row: Row) -> str:
    url = row.required("url")
    if len(url) > URL_CHARS or not re.fullmatch(r"https?://\S+", url, re.I) or not site_of(url):
        raise row.refused(f'url "{url[:40]}" is not a link that starts with https:// or http://')
    return url
