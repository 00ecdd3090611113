"""Checks that were made at the command line, and kept."""

import asyncio
import uuid
from collections.abc import Sequence

from bot.court.archive import card_of
from bot.court.checker import Checker, dated, digest
from bot.court.rewordings import Rewordings
from bot.court.types import Card, Cause, Clock, Person, Request, Viewer
from bot.evidence.dossier import abridged
from pipeline.limits import Refused
from pipeline.types import Claim, Judgement, Report
from storage.cards import StoredCards
from storage.cases import Cases, Finding
from storage.database import Database
from storage.publishing import SAVED
from storage.records import ParsedRequest
from storage.requests import Requests

EDITOR = Viewer(Person(SAVED, "editor"), SAVED, moderator=True)
_ACCUSES = (
    "it reads as an accusation against a private person, which gets no page. If they hold public "
    "office, give their title."
)


class SavedChecks:
    def __init__(self, db: Database, checker: Checker, clock: Clock) -> None:
        self._db = db
        self._requests = Requests(db)
        self._cases = Cases(db)
        self._cards = StoredCards(db)
        self._checker = checker
        self._rewordings = Rewordings(db, checker)
        self._clock = clock

    async def add(self, claim: Claim, judgement: Judgement, reports: Sequence[Report] = ()) -> Card:
        """Keep a verdict as it is, with a page. It has no later steps, but a ruling reopens it.

        Its case is its own, since it may rest on the editor's `reports` or on a cut-off date.
        Raises `Refused`.
        """
        if not await self._checker.may_show(claim, addressed=False):
            raise Refused(_ACCUSES)
        now, key = self._clock(), uuid.uuid4().hex
        subject = await self._checker.subject(dated(claim, now.date()), judgement.scores.source)
        supplied = await asyncio.to_thread(abridged, reports, claim.text)
        urls = {report.url for report in reports}
        found = (p for p in judgement.passages if p.line.url not in urls)
        read = (Report(p.line.text, p.line.url, p.title, p.line.date) for p in found)
        finding = Finding(judgement, compared="", reports=(*supplied, *read))
        family = digest([(SAVED, claim.text.casefold(), claim.speaker, claim.source_url)])
        unasked = await self._rewordings.is_new(family, EDITOR.place)
        async with self._db.transaction():
            await self._requests.add(
                Request(key, EDITOR, claim.text, publishable=True), "", now, now
            )
            request = await self._requests.find(SAVED, key) or 0
            await self._requests.finish(request, ParsedRequest())
            case = await self._cases.open(key, subject, now)
            await self._cases.record(case, finding, Cause.STEP, now)
            await self._cases.join_family(case, family)
            await self._cards.add(request, case, None, now)
        if unasked and (opened := await self._cases.get(case)):
            await self._rewordings.carry_to(opened, EDITOR.place)
        [stored] = await self._cards.of_request(request)
        return card_of(stored)
