"""`claimcourt check`: one claim, or a batch."""

from __future__ import annotations

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING

from tqdm import tqdm

from bot.cli.opening import ENOUGH_RULINGS, how_to_fill, ready_court
from bot.court.types import Outcome
from bot.files.claims import BadRow, BatchRow, read_batch, read_reports
from bot.files.contract import as_json
from bot.files.rows import NOT_UTF8, STDIN, is_decoded, open_text
from bot.settings import Settings
from bot.terminal.printing import printable
from bot.terminal.render import outcome_text
from bot.wording import counted
from bot.x.render import passage_text, reply_text
from pipeline.limits import IMAGE_BYTES, TEXT_CHARS, Refused, require_within
from pipeline.types import Report
from storage.database import StorageError

if TYPE_CHECKING:
    from bot.court.service import Court

log = logging.getLogger(__name__)


async def check(args: Namespace, settings: Settings) -> int:
    """Files are opened before the models, so that a mistake is named at once."""
    reports = tuple(each for path in args.report for each in read_reports(path, args.date_order))
    if args.batch:
        rows = read_batch(args.batch, args.date_order)
        if (first := next(rows, None)) is None:
            print(f"{args.batch} has no rows.", file=sys.stderr)
            return 0
        async with ready_court(settings) as court:
            await _warn_if_empty(court)
            return await _batch(court, chain([first], rows), reports, args)
    text, image = ("", _image(args)) if args.image else (_text(args.text), None)
    async with ready_court(settings) as court:
        outcome = await court.check(
            text, reports=reports, as_of=args.as_of, image=image, main_only=args.format == "json"
        )
        await _warn_if_empty(court)
    print(_reply(outcome) if args.format == "x" else _answer(None, outcome, args.format))
    return 0


async def _warn_if_empty(court: Court) -> None:
    if (count := await court.known.count()) < ENOUGH_RULINGS:
        held = f"The index is nearly empty, with {counted(count, 'fact-check')}"
        print(f"{held}: {how_to_fill(court.settings)}.", file=sys.stderr)


async def _batch(
    court: Court, rows: Iterator[BatchRow | BadRow], reports: tuple[Report, ...], args: Namespace
) -> int:
    total = bad = 0
    # On a terminal the answers themselves show progress.
    for row in tqdm(rows, "Checked", unit=" claims", disable=sys.stdout.isatty() or None):
        total += 1
        result = row if isinstance(row, BadRow) else await _judged(court, row, reports, args)
        bad += isinstance(result, BadRow)
        if args.format == "text":
            print(printable(f"── {total if row.id is None else row.id} ──"))
        print(_answer(row.id, result, args.format), end="\n\n" if args.format == "text" else "\n")
    if bad:
        print(f"{bad:,} of {counted(total, 'row')} could not be checked.", file=sys.stderr)
    return 1 if bad else 0


async def _judged(
    court: Court, row: BatchRow, reports: tuple[Report, ...], args: Namespace
) -> Outcome | BadRow:
    try:
        return await court.check(
            row.claim.text,
            reports=row.reports + reports,
            speaker=row.claim.speaker,
            date=row.claim.date,
            as_of=args.as_of,
            main_only=args.format == "json",
        )
    except (Refused, StorageError) as error:
        return BadRow(row.id, str(error))
    except Exception as error:
        log.exception("Row %s met a bug in Claimcourt", row.id)
        return BadRow(row.id, f"Internal error ({type(error).__name__}); see the log.")


def _answer(row_id: str | int | None, result: Outcome | BadRow, form: str) -> str:
    if isinstance(result, BadRow):
        error = {"id": row_id, "error": result.error}
        return printable(f"Error: {result.error}") if form == "text" else json.dumps(error)
    if form == "text":
        return outcome_text(result)
    if form == "x":
        return json.dumps(_reply(result))
    read = {} if result.read is None else {"read": result.read}
    return json.dumps({"id": row_id} | as_json(result.judgements[0]) | read)


def _reply(outcome: Outcome) -> str:
    if outcome.quote:
        return passage_text(outcome.quote)
    main, *others = outcome.judgements
    return reply_text(main, screenshot=outcome.read is not None, several=bool(others))


def _text(given: str) -> str:
    if given == "-":
        with open_text(STDIN) as file:
            given = file.read(TEXT_CHARS + 1)
    if len(given) > TEXT_CHARS:
        raise Refused(f"That text is longer than the limit of {TEXT_CHARS:,} characters.")
    if not is_decoded(given):
        raise Refused(f"That text {NOT_UTF8}.")
    return given.replace("\0", "")


def _image(args: Namespace) -> bytes:
    require_within(args.image.stat().st_size, IMAGE_BYTES, str(args.image), "bytes")
    with args.image.open("rb") as file:
        return bytes(file.read(IMAGE_BYTES + 1))
