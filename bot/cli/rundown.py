"""`claimcourt check --all`: every claim of a speech, a transcript or an article."""

from __future__ import annotations

import json
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Never

from tqdm import tqdm

from bot import wording
from bot.cli.opening import ready_court, warn_if_empty
from bot.cli.saving import keys_of, save, saved_text
from bot.court.items import STAGES, Item, Options, Progress, Script, Stage
from bot.court.types import Card
from bot.files.answers import RundownSheet
from bot.files.contract import item_json
from bot.files.documents import read_page
from bot.files.rows import NOT_UTF8, is_decoded
from bot.settings import Settings
from bot.terminal.rundown import item_text
from bot.x.render import reply_text
from pipeline.claims.links import lone_link
from pipeline.limits import REPORT_CHARS, REPORTS, Refused, require_within
from pipeline.sources.page import Kind, Page
from pipeline.text.printing import printable
from pipeline.transcripts.cues import fragments
from pipeline.types import Judgement, Report

_FILE_NAME = re.compile(r"\S+|.{1,300}\.(?:txt|md|srt|vtt|sbv|html?|pdf|docx?|rtf|odt)", re.I)


async def check_all(args: Namespace, settings: Settings, reports: Sequence[Report]) -> int:
    require_within(len(reports), REPORTS, "That text", "reports")
    require_within(sum(len(r.text) for r in reports), REPORT_CHARS, "That text's evidence")
    source = _source(args.text)
    if isinstance(source, Page):
        # This refuses a text that is too long, before the models load.
        fragments(source.text)
    speakers = {label.lower(): name for label, name in args.speaker}
    options = Options(speakers, args.date, args.as_of, reports)
    answers: list[Judgement] = []
    async with ready_court(settings) as court:
        await warn_if_empty(court)
        script = await court.rundowns.read(source)
        _require_labels(script, options)
        sheet = RundownSheet(sys.stdout, saving=args.save) if args.format == "csv" else None
        with _progress_bars() as progress:
            async for item in court.rundowns.items(script, options, progress):
                answers.append(item.judgement)
                # A page says "Said by", which is untrue of what they only quoted or rejected.
                claim = item.claim if item.endorsed else replace(item.claim, speaker=None)
                card = await save(court, claim, item.judgement, reports) if args.save else None
                with tqdm.external_write_mode() if sys.stdout.isatty() else nullcontext():
                    _show(item, card, sheet, args.format)
    for line in (wording.tally(answers, len(script.said)), *script.notes):
        print(printable(line), file=sys.stderr)
    return 0


def _source(given: str) -> Page | str:
    """A string is a link."""
    # Unlike `Path.exists`, this does not raise on a text too long for a name.
    exists = os.path.exists(given)  # noqa: PTH110
    if not exists and (link := lone_link(given)):
        return link
    # A mistyped name must not be checked as a text with no claims.
    if exists or _FILE_NAME.fullmatch(given):
        return read_page(Path(given))
    if not is_decoded(given):
        raise Refused(f"That text {NOT_UTF8}.")
    if not given.strip():
        raise Refused("That text is empty.")
    return Page(Kind.DOCUMENT, given)


def _require_labels(script: Script, options: Options) -> None:
    labels = list(dict.fromkeys(said.speaker for said in script.said if said.speaker))
    if unknown := options.speakers.keys() - {"", *map(str.lower, labels)}:
        listed = ", ".join(labels[:12]) or "none"
        raise Refused(f'--speaker: nobody is labelled "{min(unknown)}". The labels are: {listed}.')


@contextmanager
def _progress_bars() -> Iterator[Progress]:
    bars: dict[Stage, tqdm[Never]] = {}

    async def progress(stage: Stage, done: int, total: int) -> bool:
        if stage not in bars:
            finish()
            # In a log file, a line every ten seconds is progress enough.
            interval = 0.2 if sys.stderr.isatty() else 10
            bars[stage] = tqdm(None, STAGES[stage], total, unit=f" {stage}", mininterval=interval)
        bars[stage].update(done - bars[stage].n)
        return True

    def finish() -> None:
        for bar in bars.values():
            bar.update((bar.total or 0) - bar.n)
            bar.close()

    try:
        yield progress
        finish()
    finally:
        for bar in bars.values():
            bar.close()


def _show(item: Item, card: Card | None, sheet: RundownSheet | None, form: str) -> None:
    if sheet:
        sheet.add(item, card)
    elif form == "json":
        print(json.dumps(item_json(item) | keys_of(card)))
    elif form == "x":
        print(json.dumps(reply_text(item.judgement)))
    else:
        print(item_text(item), *([saved_text(card)] if card else []), sep="\n", end="\n\n")
    if card and form == "x":
        print(saved_text(card), file=sys.stderr)
