"""`claimcourt import`: fact-checks, official accounts and their posts."""

import asyncio
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from tqdm import tqdm

from bot.cli.opening import database, ready_court
from bot.evidence.bulk import BulkIndexer, Tally
from bot.evidence.known import KnownClaims, Progress
from bot.files import reviews
from bot.files.imports import read_accounts, read_factchecks, read_posts
from bot.settings import Settings
from bot.wording import counted
from pipeline.limits import Refused
from pipeline.sources.datacommons import CREDIT, Malformed
from pipeline.sources.rulings import FLIPS
from pipeline.text.printing import printable
from pipeline.types import FactCheck
from storage.accounts import Accounts
from storage.factchecks import page_of
from storage.posts import Posts

_CONFLICTS_SHOWN = 10


async def import_file(args: Namespace, settings: Settings) -> int:
    if args.kind == "factchecks":
        async with reviews.opened(args.file, settings.sources) as file:
            if file:
                await _reviews(file, args.file, settings)
            else:
                await _factchecks(read_factchecks(args.file, args.date_order), settings)
    elif isinstance(args.file, str):
        raise Refused(f"Only fact-checks are imported from an address. Save the {args.kind} first.")
    elif args.kind == "accounts":
        accounts = read_accounts(args.file)
        _warn_of_conflicts(
            "names", ((f"{a.platform} {a.handle.lower()}", a.name) for a in accounts)
        )
        async with database(settings) as db:
            _report(len(accounts), "account", await Accounts(db).add(accounts))
    else:
        posts = read_posts(args.file, args.date_order)
        _warn_of_conflicts("texts", ((f"{p.handle.lower()} {p.id}", p.text) for p in posts))
        async with database(settings) as db:
            _report(len(posts), "post", await Posts(db).add(posts))
    return 0


async def _factchecks(checks: Sequence[FactCheck], settings: Settings) -> None:
    _warn_of_unknown_labels(checks)
    _warn_of_conflicts("rulings", ((page_of(c.url), f"{c.ruling}: {c.statement}") for c in checks))
    async with ready_court(settings) as court:
        with _progress_bar(" rulings") as progress:
            changed = await court.known.add(checks, progress)
            progress(len(checks), len(checks))
        await _report_rulings(len(checks), len(changed), court.known)


async def _reviews(file: BufferedReader, source: Path | str, settings: Settings) -> None:
    async with ready_court(settings) as court:
        bulk = BulkIndexer(court.db, court.known, settings.sources, court.clock)
        try:
            tally = await bulk.queue(file, overrule=True)
        except Malformed as error:
            raise Refused(f"Cannot read {source}: {error}. Nothing was imported.") from None
        _warn_of_skipped(tally)
        if not tally.trusted:
            raise Refused("Nothing was imported.")
        with _progress_bar(" articles") as progress:
            changed = await bulk.index(progress)
        await _report_rulings(tally.trusted, changed, court.known)
    if source == settings.sources.datacommons_url:
        print(f"These came from {CREDIT}.")


@contextmanager
def _progress_bar(unit: str) -> Iterator[Progress]:
    # In a log file, a line every half minute is progress enough.
    interval = 0.2 if sys.stderr.isatty() else 30
    with tqdm(desc="Indexing", unit=unit, mininterval=interval) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        try:
            yield progress
        except asyncio.CancelledError:
            bar.write("Run the same command again to carry on from here.", file=sys.stderr)
            raise


async def _report_rulings(read: int, changed: int, known: KnownClaims) -> None:
    _report(read, "fact-check", changed)
    print(f"The index holds {counted(await known.count(), 'fact-check')}.")


def _warn_of_skipped(tally: Tally) -> None:
    if tally.unusable:
        lack = "Entries skipped for want of a url, a statement or a rating"
        print(f"{lack}: {tally.unusable:,}.", file=sys.stderr)
    if tally.untrusted:
        sites = ", ".join(f"{site[:60]} ({n:,})" for site, n in tally.untrusted.most_common(8))
        skipped = counted(tally.untrusted.total(), "fact-check")
        why = "on sites that are blocked or not in sources.trusted_publishers"
        print(printable(f"Skipped {skipped} {why}, such as {sites}."), file=sys.stderr)


def _warn_of_unknown_labels(checks: Sequence[FactCheck]) -> None:
    unknown = Counter(c.ruling for c in checks if c.rating is None and c.ruling not in FLIPS)
    if unknown:
        labels = ", ".join(f'"{label[:40]}" ({count:,})' for label, count in unknown.most_common(8))
        warning = f"Rulings that are not ratings of truth will never settle a claim: {labels}."
        print(printable(warning), file=sys.stderr)


def _warn_of_conflicts(what: str, rows: Iterable[tuple[str, str]]) -> None:
    """Rows are (key, value). Of those with one key, only the last is stored."""
    last: dict[str, str] = {}
    lost: dict[str, str] = {}
    for key, value in rows:
        if last.get(key, value) != value:
            lost[key] = last[key]
        last[key] = value
    for key, value in list(lost.items())[:_CONFLICTS_SHOWN]:
        kept = f'The last is kept, "{last[key][:60]}", and not "{value[:60]}"'
        print(printable(f"Rows give different {what} for {key[:200]}. {kept}."), file=sys.stderr)
    if len(lost) > _CONFLICTS_SHOWN:
        print(f"… and {len(lost) - _CONFLICTS_SHOWN:,} more such conflicts.", file=sys.stderr)


def _report(read: int, noun: str, changed: int) -> None:
    print(f"Read {counted(read, noun)}: {changed:,} new or changed.")
