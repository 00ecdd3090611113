"""One look at a claim: known rulings first, then the evidence, then the judge."""

import asyncio
import datetime as dt
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from bot.court.protection import UNSEARCHED, Protection
from bot.court.struck import admitted
from bot.evidence.dossier import abridged, updated
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from bot.workers import Workers
from pipeline.exfake.rewording import reworded
from pipeline.exfake.source import topic_of
from pipeline.judge import judge
from pipeline.types import NEUTRAL, Basis, Claim, Evidence, FactCheck, Judgement, Report
from storage.cases import Finding, Subject


def digest(parts: Iterable[object]) -> str:
    """The same for the same parts, in any order."""
    return hashlib.blake2b(
        "\n".join(sorted(map(ascii, parts))).encode(), digest_size=16
    ).hexdigest()


def dated(claim: Claim, today: dt.date) -> Claim:
    """A claim that comes with no date is being made today."""
    return replace(claim, date=claim.date or today)


def _comparison(subject: Subject, checks: Iterable[FactCheck]) -> str:
    """With the date, since a ruling that settled a claim last year may not when it is made anew."""
    return digest([subject.claim.date, *checks])


class Checker:
    """It stores nothing, so the bot and a one-off check share it.

    Given an `earlier` finding, it calls no model unless there is something new to weigh.
    """

    def __init__(self, known: KnownClaims, gatherer: Gatherer, workers: Workers) -> None:
        self._known = known
        self._gatherer = gatherer
        self._workers = workers
        self._protection = Protection(gatherer.db, workers)

    async def subject(self, claim: Claim, legitimacy: float) -> Subject:
        vector = await self._known.vector(claim.text)
        topic = await self._workers.run(topic_of, claim.text)
        return Subject(claim, topic, vector.astype(np.float32).tobytes(), legitimacy)

    async def by_rulings(
        self, subject: Subject, earlier: Finding | None = None, as_of: dt.date | None = None
    ) -> Finding:
        """The claim against the index alone. Nothing is searched for."""
        return await self._compared(subject, await self._nearest(subject, as_of), earlier)

    async def in_full(
        self,
        subject: Subject,
        earlier: Finding | None = None,
        as_of: dt.date | None = None,
        supplied: Sequence[Report] = (),
    ) -> Finding:
        checks = await self._nearest(subject, as_of)
        ruled = await self._compared(subject, checks, earlier)
        if ruled.judgement.basis is Basis.FACT_CHECK:
            return ruled
        cleared = earlier and earlier.weighed and earlier.judgement.note != UNSEARCHED
        protected = not cleared and await self._protection.covers(subject.claim.text)
        gathered = Evidence() if protected else await self._gatherer.gather(subject.claim, as_of)
        # Kept in the index, a ruling that Google found still stands when Google is down.
        if await self._known.add(gathered.checks):
            checks = await self._nearest(subject, as_of)
        timely = (r for r in supplied if not (as_of and r.date and r.date > as_of))
        reports = updated(
            self._usable(subject, (*timely, *gathered.reports)),
            self._usable(subject, earlier.reports if earlier else ()),
        )
        preferred = self._gatherer.settings.prefer_sites
        posts = admitted(subject, gathered.posts)
        evidence = Evidence(reports, checks, posts, gathered.failed, preferred)
        kept = await asyncio.to_thread(abridged, reports, subject.claim.text)
        compared = _comparison(subject, checks)
        read = ((report.url, report.title, report.text) for report in kept)
        weighed = digest([compared, *read, *posts, *preferred])
        if earlier and earlier.weighed == weighed:
            return replace(earlier, judgement=replace(earlier.judgement, failed=gathered.failed))
        judgement = await self._judge(subject, evidence)
        if protected and not reports:
            judgement = replace(judgement, note=UNSEARCHED)
        cited = {line.url for line in judgement.official}
        quoted = tuple(post for post in posts if post.url and post.url in cited)
        return Finding(judgement, compared, weighed, kept, quoted)

    async def may_show(self, claim: Claim, *, addressed: bool) -> bool:
        """What a fact-checker has ruled on is public already, unless it is said to a member."""
        if not await self._protection.covers(claim.text, addressed=addressed):
            return True
        ruled = await self.by_rulings(await self.subject(claim, NEUTRAL))
        return ruled.judgement.basis is Basis.FACT_CHECK and not addressed

    async def reworded(self, claim: Claim, others: Sequence[Claim]) -> int | None:
        """The position of the other claim that says the same, if one does."""
        return await self._workers.run(reworded, claim, others)

    def _usable(self, subject: Subject, reports: Iterable[Report]) -> tuple[Report, ...]:
        return admitted(subject, (r for r in reports if not self._gatherer.settings.blocks(r.url)))

    async def _nearest(self, subject: Subject, as_of: dt.date | None) -> tuple[FactCheck, ...]:
        vector = np.frombuffer(subject.vector, np.float32)
        return admitted(subject, await self._known.nearest(subject.claim.text, as_of, vector))

    async def _compared(
        self, subject: Subject, checks: tuple[FactCheck, ...], earlier: Finding | None
    ) -> Finding:
        compared = _comparison(subject, checks)
        if earlier and earlier.compared == compared:
            return earlier
        judgement = await self._judge(subject, Evidence(checks=checks))
        return Finding(judgement, compared, reports=earlier.reports if earlier else ())

    async def _judge(self, subject: Subject, evidence: Evidence) -> Judgement:
        return await self._workers.run(judge, subject.claim, evidence, subject.legitimacy)
