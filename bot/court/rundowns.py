"""A whole speech, transcript or article, with an answer for each claim in it. It stores nothing."""

import datetime as dt
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from dataclasses import replace

from bot.court.items import Item, Options, Progress, Script
from bot.court.protection import UNSEARCHED
from bot.court.spotting import Spotted, Spotter
from bot.evidence.gathering import Gatherer
from bot.workers import Workers
from pipeline.claims.finder import UNRESOLVED
from pipeline.claims.links import canonical
from pipeline.exfake.near import summary
from pipeline.limits import Refused
from pipeline.sources.page import Kind, Page
from pipeline.transcripts.utterances import utterances
from pipeline.types import Basis, Claim, Judgement, Report
from storage.records import Assertion

Decide = Callable[[Assertion, Sequence[Report], dt.date | None], Awaitable[Judgement]]

_UNSEARCHED = "No ruling settles this, and no search was made for it. Ask about it on its own."


class Rundowns:
    def __init__(
        self, gatherer: Gatherer, spotter: Spotter, decide: Decide, workers: Workers
    ) -> None:
        self._gatherer = gatherer
        self._spotter = spotter
        self._decide = decide
        self._workers = workers

    async def read(self, source: Page | str) -> Script:
        """A string is a link. Raises `Refused`."""
        page = await self._gatherer.read_link(source) if isinstance(source, str) else source
        if page.kind is Kind.FACT_CHECK:
            raise Refused("That page is a fact-check. Ask about its link as a single claim.")
        said = await self._workers.run(utterances, page.text, page.by_paragraph)
        return Script(page, said)

    async def items(
        self, script: Script, options: Options, progress: Progress
    ) -> AsyncIterator[Item]:
        """Those that a ruling settles and then the others, each in the order of the text."""
        page = script.page
        said = [
            replace(u, speaker=options.speakers.get((u.speaker or "").lower(), u.speaker))
            for u in script.said
        ]
        made = Claim("", None, options.date or page.date, page.url and canonical(page.url))
        spotted = await self._spotter.spot(said, made, options.as_of, progress)
        others = [each for each in spotted if each.item.judgement.basis is not Basis.FACT_CHECK]
        for each in spotted:
            if each.item.judgement.basis is Basis.FACT_CHECK:
                yield await self._decided(each.item, options)
        clear = sorted((s for s in others if not s.missing), key=lambda each: -each.worth)
        chosen = {each.item.place for each in clear[: options.searches]}
        going = True
        for done, each in enumerate(others):
            going = going and await progress("claims", done, len(others))
            searching = going and each.item.place in chosen
            yield await self._decided(each.item, options) if searching else _unsearched(each)

    async def _decided(self, item: Item, options: Options) -> Item:
        judgement = await self._decide(Assertion(item.claim), options.reports, options.as_of)
        searched = judgement.basis is not Basis.FACT_CHECK and judgement.note != UNSEARCHED
        return replace(item, judgement=judgement, searched=searched)


def _unsearched(spotted: Spotted) -> Item:
    judgement = spotted.item.judgement
    why = UNRESOLVED.format(spotted.missing) if spotted.missing else _UNSEARCHED
    note = " ".join(filter(None, [summary(judgement.matches), why]))
    return replace(spotted.item, judgement=replace(judgement, note=note))
