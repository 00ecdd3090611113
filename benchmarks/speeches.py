"""How many rated statements `check --all` finds in a speech, and how many rulings it misapplies.

    python -m benchmarks.speeches [--seed N] [NAME ...]

CLAIMCOURT_DATA_DIR must hold the rulings of `RULINGS`. The speeches in speeches/ are model-written,
with invented speakers. `{end-of-a-link|words}` is a spoken rewording of the ruling at that link,
and `{*}` is filled with a statement as rated, from one speaker and year drawn by the seed. All
else is unrated, and much of it is a near miss. Each is run as a transcript and as subtitles.
"""

import argparse
import asyncio
import datetime as dt
import os
import random
import re
import textwrap
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bot.court.factory import open_court
from bot.court.items import Item, Options, Stage
from bot.files.imports import read_factchecks
from bot.settings import Settings
from pipeline.exfake.shipped import shipped_rulings
from pipeline.exfake.statements import words
from pipeline.sources.page import Kind, Page
from pipeline.text.plain import plain
from pipeline.types import FactCheck, Relation

RULINGS = Path("../shared/data/politifact/factchecks.jsonl")
SPEECHES = Path(__file__).with_suffix("")
LEADS = ("", "Reyes", "Governor Marsh")
"""The labels of those who say the statements as rated."""
_SLOT = re.compile(r"\{(?:\*|([\w-]+)\|([^}]+))\}")
_SPOKEN = re.compile(r'["“]([^"“”\[\]…]+)["”]\.?')


@dataclass(frozen=True)
class Planted:
    kind: str
    text: str
    check: FactCheck

    def holds(self, item: Item) -> bool:
        said, own = (" ".join(words(plain(text))) for text in (item.said, self.text))
        return said in own or own in said


def careers(checks: Sequence[FactCheck]) -> list[list[FactCheck]]:
    """Word-for-word quotations by one speaker in one year, where there are enough of them."""
    found = defaultdict(list)
    for check in checks:
        quoted = _SPOKEN.fullmatch(check.statement) and "..." not in check.statement
        if quoted and check.rating and check.stated and (check.speaker or "").istitle():
            found[check.speaker, check.stated.year].append(check)
    return [career for career in found.values() if len(career) >= 15]


def filled(speech: str, career: list[FactCheck]) -> tuple[str, list[Planted]]:
    planted, left = [], iter(career)

    def plant(slot: re.Match[str]) -> str:
        if slot[1]:
            check = next(check for check in shipped_rulings() if slot[1] in check.url)
            planted.append(Planted("reworded", slot[2], check))
        else:
            check = next(left)
            text = check.statement.strip('"“”., ')
            planted.append(Planted("as rated", f"{text[0].upper()}{text[1:]}.", check))
        return planted[-1].text

    return _SLOT.sub(plant, speech), planted


def subtitles(text: str) -> str:
    cues = []
    for paragraph in text.split("\n\n"):
        lines = textwrap.wrap(paragraph, 38, break_on_hyphens=False)
        cues += ["\n".join(lines[n : n + 2]) for n in range(0, len(lines), 2)]
    clock = "00:{:02}:{:02},000".format
    return "".join(
        f"{n + 1}\n{clock(*divmod(3 * n, 60))} --> {clock(*divmod(3 * n + 3, 60))}\n{cue}\n\n"
        for n, cue in enumerate(cues)
    )


def score(items: Sequence[Item], planted: Sequence[Planted], counts: Counter[str]) -> None:
    for each in planted:
        own = [item.judgement for item in items if each.holds(item)]
        verdict = each.check.rating and each.check.rating.verdict
        ruled = any(j.ruling and j.verdict is verdict for j in own)
        matches = (m for j in own for m in j.matches if m.relation is Relation.SAME)
        shown = ruled or any(m.check.url == each.check.url for m in matches)
        counts.update({each.kind: 1, f"{each.kind}, ruled": ruled, f"{each.kind}, shown": shown})
        counts[f"{each.kind}, listed"] += bool(own)
        if not ruled:
            print(f"  {'shown' if shown else 'missed'}: {each.text}")
    for item in items:
        if ruling := item.judgement.ruling:
            ratings = [each.check.rating for each in planted if each.holds(item)]
            right = any(rating and rating.verdict is item.judgement.verdict for rating in ratings)
            counts.update({"rulings applied": 1, "not as planted": not right})
            if not right:
                print(f"  NOT AS PLANTED: {item.said} <- {ruling.check.statement}")


async def _quietly(stage: Stage, done: int, total: int) -> bool:
    return True


async def main(names: Sequence[str], seed: int) -> None:
    draw, drawn_from = random.Random(seed), careers(read_factchecks(RULINGS))
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    async with open_court(Settings()) as court:
        await court.workers.warm()
        for name in names:
            career = draw.choice(drawn_from)
            career = draw.sample(career, len(career))
            text, planted = filled((SPEECHES / f"{name}.txt").read_text("utf-8"), career)
            speaker, day = career[0].speaker or "", max(c.stated or dt.date.min for c in career)
            print(f"{name}: {speaker}, {day}")
            options = Options({lead.lower(): speaker for lead in LEADS}, day, searches=0)
            for form, written in (("transcript", text), ("subtitles", subtitles(text))):
                start = time.process_time()
                script = await court.rundowns.read(Page(Kind.DOCUMENT, written))
                items = [item async for item in court.rundowns.items(script, options, _quietly)]
                score(items, planted, counts[form])
                spent = round(time.process_time() - start)
                counts[form].update(sentences=len(script.said), items=len(items), seconds=spent)
    for form, counted in counts.items():
        print(form, dict(sorted(counted.items())))


if __name__ == "__main__":
    os.environ["CLAIMCOURT_NO_WEB"] = "1"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=[p.stem for p in sorted(SPEECHES.iterdir())])
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    asyncio.run(main(args.names, args.seed))
