"""`claimcourt export` and `backup`. Both work beside a running bot, and load no model."""

import datetime as dt
import json
import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TextIO

from bot.cli.opening import database_to_read
from bot.court import archive
from bot.court.types import Person, utc_now
from bot.files import exports
from bot.pages.bundle import write_html
from bot.settings import Settings
from bot.wording import counted
from pipeline.limits import Refused
from storage import integrity
from storage.personal import PersonalData
from storage.readonly import is_read_only
from storage.xstore import XStore

_FORMATS = {".jsonl": "jsonl", ".jsonld": "claimreview", ".json": "claimreview"}
_FORMATS |= {".html": "html", ".htm": "html"}
_LEFT_OUT = {
    "claimreview": "Only verdicts that a person has approved or corrected are reviews.",
    "html": "Only checks that have a page are included: none that is private, waits for review on "
    "X, or was asked in a server with pages off.",
}


async def export(args: Namespace, settings: Settings) -> int:
    form = args.format or _FORMATS.get(args.file.suffix.lower() if args.file else "", "csv")
    if args.file and args.file.resolve() == settings.storage.database.resolve():
        raise Refused(f"{args.file} is the database itself. Choose another name.")
    if args.person:
        return await _export_person(Person(*args.person), args.file, settings)
    if form == "html" and args.private:
        raise Refused("A private check never has a page. With --private, choose CSV or JSON Lines.")
    if args.publisher:
        pages = settings.pages.model_copy(update={"publisher": args.publisher})
        settings = settings.model_copy(update={"pages": pages})
    since = args.since and dt.datetime.combine(args.since, dt.time(), dt.UTC)
    async with database_to_read(settings, existing=True) as db:
        cards = archive.export(db, since, server=args.server, private=args.private)
        with _output(args.file) as out:
            if form == "html":
                count = await write_html(db, settings, out, since, args.server)
            elif form == "claimreview":
                linked = (archive.linked(card, settings.pages) async for card in cards)
                count = await exports.write_claimreview(
                    linked, out, settings.pages.publisher, signs_all=bool(args.publisher)
                )
            else:
                write = exports.write_csv if form == "csv" else exports.write_jsonl
                count = await write(cards, out)
    print(f"Exported {counted(count, 'check')}.", file=sys.stderr)
    if form in _LEFT_OUT:
        print(_LEFT_OUT[form], file=sys.stderr)
    return 0


async def _export_person(person: Person, file: Path | None, settings: Settings) -> int:
    from bot.x.retention import held_about

    async with database_to_read(settings, existing=True) as db:
        held = await PersonalData(db).export(person) | await held_about(XStore(db), person)
    with _output(file) as out:
        print(json.dumps({"platform": person.platform, "id": person.id} | held, indent=2), file=out)
    return 0


async def backup(args: Namespace, settings: Settings) -> int:
    target = args.target
    if target.is_dir():
        target /= f"claimcourt-{utc_now():%Y%m%d-%H%M%S}.db"
    if target.exists():
        raise Refused(f"{target} exists already. A backup never replaces a file.")
    with _staged(target) as copy:
        async with database_to_read(settings, existing=True, scratch=copy.parent) as db:
            await db.backup(copy)
        # The copy is checked first, since checking an index holds up a running bot's writes.
        rebuilt = await integrity.rebuild_corrupt_indexes(copy)
        problems = await integrity.problems(copy)
        # It holds what people wrote in private.
        copy.chmod(0o600)
        with copy.open("r+b") as file:
            os.fsync(file.fileno())
    print(target)
    path = settings.storage.database
    if problems:
        raise Refused(f"{path} is damaged ({problems[0]}), and so is this backup. Keep older ones.")
    if rebuilt:
        where = "the backup alone"
        if not is_read_only(path):
            await integrity.rebuild_corrupt_indexes(path)
            where = "the database and the backup"
        print(f"The full-text index was corrupt, and is rebuilt in {where}.", file=sys.stderr)
    return 0


@contextmanager
def _output(target: Path | None) -> Iterator[TextIO]:
    if target is None or str(target) == "-":
        yield sys.stdout
        return
    with _staged(target) as path, path.open("w", encoding="utf-8", newline="") as out:
        yield out


@contextmanager
def _staged(target: Path) -> Iterator[Path]:
    """A file that takes the target's name only once it is whole."""
    if not target.parent.is_dir():
        raise Refused(f"There is no folder {target.parent}.")
    if target.exists() and not target.is_file():
        raise Refused(f"{target} is not a regular file.")
    with TemporaryDirectory(prefix=".claimcourt-", dir=target.parent) as folder:
        yield Path(folder, target.name)
        Path(folder, target.name).replace(target)
