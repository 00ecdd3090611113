"""`claimcourt check`: one claim, or a batch."""

from __future__ import annotations

import json
import logging
import sys
from argparse import Namespace
from collections.abc import Iterable
from itertools import chain, zip_longest
from typing import TYPE_CHECKING

from tqdm import tqdm

from bot.cli.opening import ready_court, warn_if_empty
from bot.cli.rundown import check_all
from bot.cli.saving import keys_of, save, saved_text
from bot.court.types import Card, Outcome
from bot.files.answers import AnswerSheet
from bot.files.claims import BadRow, BatchRow, read_batch, read_reports
from bot.files.contract import as_json
from bot.files.rows import NOT_UTF8, STDIN, Written, is_decoded, open_text
from bot.settings import Settings
from bot.terminal.render import outcome_text
from bot.wording import counted
from bot.x.render import passage_text, reply_text
from pipeline.limits import IMAGE_BYTES, TEXT_CHARS, Refused, require_within
from pipeline.text.printing import printable
from pipeline.types import Claim, Report
from storage.database import StorageError

if TYPE_CHECKING:
    from bot.court.service import Court

log = logging.getLogger(__name__)


async def check(args: Namespace, settings: Settings) -> int:
    """Files are opened before the models, so that a mistake is named at once."""
    if args.all and args.text is None:
        raise Refused("--all takes a text, a file or a link, and not --batch or --image.")
    if not args.all and any(label for label, _ in args.speaker):
        raise Refused("--speaker takes LABEL=NAME only with --all. Give the name alone.")
    reports = tuple(each for path in args.report for each in read_reports(path, args.date_order))
    if args.all:
        return await check_all(args, settings, reports)
    if args.batch:
        rows = read_batch(args.batch, args.date_order)
        if (first := next(rows, None)) is None:
            print(f"{args.batch} has no rows.", file=sys.stderr)
            return 0
        async with ready_court(settings) as court:
            await warn_if_empty(court)
            return await _batch(court, chain([first], rows), reports, args)
    text, image = ("", _image(args)) if args.image else (_text(args.text), None)
    async with ready_court(settings) as court:
        outcome = await _checked(court, Claim(text), reports, args, image)
        cards = await _saved(court, outcome, reports, args)
        await warn_if_empty(court)
    if args.format == "csv":
        row = Written(["claim"], [outcome.read or text])
        sheet = AnswerSheet(sys.stdout, [row], saving=args.save)
        for judgement, card in zip_longest(outcome.judgements, cards):
            sheet.add(row, judgement, card)
    else:
        print(_reply(outcome) if args.format == "x" else _answer(None, outcome, cards, args.format))
    return 0


async def _batch(
    court: Court, rows: Iterable[BatchRow | BadRow], reports: tuple[Report, ...], args: Namespace
) -> int:
    total = bad = 0
    sheet = None
    if args.format == "csv":
        rows = list(rows)
        sheet = AnswerSheet(sys.stdout, [row.written for row in rows], saving=args.save)
    # On a terminal the answers themselves show progress.
    for row in tqdm(rows, "Checked", unit=" claims", disable=sys.stdout.isatty() or None):
        total += 1
        result = row if isinstance(row, BadRow) else await _judged(court, row, reports, args)
        bad += isinstance(result, BadRow)
        cards: list[Card | None] = []
        if isinstance(row, BatchRow) and isinstance(result, Outcome):
            cards = await _saved(court, result, row.reports + reports, args)
        if sheet:
            answer = result.error if isinstance(result, BadRow) else result.judgements[0]
            sheet.add(row.written, answer, *cards)
        elif args.format == "text":
            print(printable(f"── {total if row.id is None else row.id} ──"))
            print(_answer(row.id, result, cards, args.format), end="\n\n")
        else:
            print(_answer(row.id, result, cards, args.format))
    if bad:
        print(f"{bad:,} of {counted(total, 'row')} could not be checked.", file=sys.stderr)
    return 1 if bad else 0


async def _judged(
    court: Court, row: BatchRow, reports: tuple[Report, ...], args: Namespace
) -> Outcome | BadRow:
    try:
        return await _checked(court, row.claim, row.reports + reports, args)
    except (Refused, StorageError) as error:
        return BadRow(row.id, str(error))
    except Exception as error:
        log.exception("Row %s met a bug in Claimcourt", row.id)
        return BadRow(row.id, f"Internal error ({type(error).__name__}); see the log.")


async def _checked(
    court: Court,
    said: Claim,
    reports: tuple[Report, ...],
    args: Namespace,
    image: bytes | None = None,
) -> Outcome:
    return await court.check(
        said.text,
        reports=reports,
        speaker=said.speaker or dict(args.speaker).get(""),
        date=said.date or args.date,
        as_of=args.as_of,
        image=image,
        main_only=args.format == "json" or (args.format == "csv" and bool(args.batch)),
    )


async def _saved(
    court: Court, outcome: Outcome, reports: tuple[Report, ...], args: Namespace
) -> list[Card | None]:
    answered = zip(outcome.claims if args.save else (), outcome.judgements, strict=False)
    cards = [await save(court, claim, judgement, reports) for claim, judgement in answered]
    for card in filter(None, cards) if args.format == "x" else ():
        print(saved_text(card), file=sys.stderr)
    return cards


def _answer(
    row_id: str | int | None, result: Outcome | BadRow, cards: list[Card | None], form: str
) -> str:
    if isinstance(result, BadRow):
        error = {"id": row_id, "error": result.error}
        return printable(f"Error: {result.error}") if form == "text" else json.dumps(error)
    if form == "text":
        return "\n".join([outcome_text(result), *map(saved_text, filter(None, cards))])
    if form == "x":
        return json.dumps(_reply(result))
    read = {} if result.read is None else {"read": result.read}
    saved = keys_of(cards[0] if cards else None)
    return json.dumps({"id": row_id} | as_json(result.judgements[0]) | read | saved)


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
