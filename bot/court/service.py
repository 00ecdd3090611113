"""The front of the service. Each part behind it has one job, and a module of its own."""

import asyncio
import datetime as dt
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import aiohttp

from bot.court.admission import Admission
from bot.court.cards import Cards
from bot.court.checker import Checker, dated
from bot.court.counsel import Counsel, Matter
from bot.court.followups import FollowUps
from bot.court.histories import Histories
from bot.court.intake import Intake, is_rated
from bot.court.linked import LinkedPosts
from bot.court.moderation import Moderation
from bot.court.operator import Operator
from bot.court.outbox import Outbox
from bot.court.privacy import Privacy
from bot.court.queue import WorkQueue
from bot.court.rationales import Rationales
from bot.court.rechecks import Rechecks
from bot.court.requests import RequestHandler
from bot.court.rewordings import Rewordings
from bot.court.rulings import RulingWatch
from bot.court.rundown_queue import RundownQueue
from bot.court.rundowns import Rundowns
from bot.court.saved import SavedChecks
from bot.court.spotting import Spotter
from bot.court.striking import Striking
from bot.court.subscriptions import Subscriptions
from bot.court.types import Adapter, Clock, Outcome, Request
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from bot.settings import Secrets, Settings
from bot.workers import Workers
from pipeline.defense.writers import build_writer
from pipeline.limits import REPORT_CHARS, REPORTS, require_within
from pipeline.sources.x import XReader
from pipeline.types import Claim, Judgement, Report, Verdict
from storage.database import Database
from storage.records import Assertion
from storage.xstore import XStore


class Court:
    """Build one with `bot.court.factory.open_court`. A user's mistake raises `Refused`."""

    def __init__(
        self,
        settings: Settings,
        secrets: Secrets,
        db: Database,
        known: KnownClaims,
        workers: Workers,
        session: aiohttp.ClientSession,
        clock: Clock,
    ) -> None:
        self.settings, self.db, self.known = settings, db, known
        self.workers, self.session, self.clock = workers, session, clock
        self.x_store = XStore(db)
        schedule, capacity = settings.schedule, settings.workers.queue

        self.cards = Cards(db, workers, settings.pages)
        self._outbox = outbox = Outbox(db, self.cards.answer_to, clock)
        self.histories = histories = Histories(
            db, settings.legitimacy, known, clock, settings.sources.prefer_sites
        )
        self.subscriptions = followers = Subscriptions(db, self.cards, outbox, clock)
        self.privacy = Privacy(db, settings, outbox, clock)
        self.operator = Operator(db, known, outbox, capacity, clock)
        self.gatherer = Gatherer(
            settings.sources,
            db,
            run=workers.run,
            clock=clock,
            watch=schedule.steps[-1],
            google_key=secrets.google_key,
            on_deleted=self.privacy.purge,
        )
        self.linked_posts = LinkedPosts(db, self.gatherer.outside.oembed, self.privacy, clock)

        self._admission = Admission(db, capacity, clock)
        self._checker = checker = Checker(known, self.gatherer, workers)
        self.followups = FollowUps(db, self.cards, self._admission, workers, clock)
        self.moderation = Moderation(
            db, self.cards, histories, followers, outbox, clock, Rewordings(db, checker)
        )
        self.saved = SavedChecks(db, checker, clock)
        self._intake = Intake(db, known, self.gatherer, checker, workers)
        key = secrets.openai_key
        self.counsel = counsel = Counsel(settings, session, key, db, self.gatherer, workers, clock)
        writer = build_writer(settings.rationale, session, key)
        self._rationales = rationales = Rationales(db, writer, workers, outbox, clock)
        self._rechecks = rechecks = Rechecks(
            db, settings, known, checker, histories, followers, rationales, outbox, clock
        )
        self.striking = Striking(db, self.moderation, checker, rechecks)
        self._requests = RequestHandler(
            db, self._admission, self._intake, rechecks, histories, outbox, settings, clock
        )
        spotter = Spotter(checker, workers, clock)
        self.rundowns = Rundowns(self.gatherer, spotter, self._decide, workers)
        # A chat's rundown has a deadline and stores nothing, so no language model joins in.
        in_chat = Rundowns(self.gatherer, spotter, partial(self._decide, waits=False), workers)
        self.rundown_queue = RundownQueue(db, in_chat, self._admission, self._requests.queue, clock)
        watch = RulingWatch(db, known, followers, workers, schedule.reopen, rechecks.queue, clock)
        self._background: list[WorkQueue[Any]] = [
            watch.queue,
            rechecks.queue,
            rechecks.refer_to(counsel).queue,
            self._rationales.queue,
        ]

    async def upgrade(self) -> None:
        """Bring what an earlier release stored up to date, where a migration's SQL cannot."""
        await self._rechecks.join_families()

    def attach(self, platform: str, adapter: Adapter) -> None:
        """Until a platform is attached, its notices wait in the database."""
        self._outbox.attach(platform, adapter)

    def read_x_with(self, reader: XReader) -> None:
        """From now on, links and official accounts on X are read through its API."""
        self.gatherer.x = reader

    async def admit(self, request: Request) -> Request:
        """Refuse now what `submit` would refuse, storing nothing."""
        return await self._admission.admit(request)

    async def submit(self, request: Request) -> bool:
        """Store the request; its answer comes through the adapter. False for a repeated key."""
        return await self._requests.submit(request)

    async def check(
        self,
        text: str,
        *,
        reports: Sequence[Report] = (),
        speaker: str | None = None,
        date: dt.date | None = None,
        as_of: dt.date | None = None,
        image: bytes | None = None,
        main_only: bool = False,
    ) -> Outcome:
        """Read and judge as `submit` does, but at once, leaving no case and no history behind."""
        require_within(len(reports), REPORTS, "That claim", "reports")
        require_within(sum(len(r.text) for r in reports), REPORT_CHARS, "That claim's evidence")
        said = Claim(text, speaker, date)
        parsed = await self._intake.read(said, images=[image] if image else [], as_of=as_of)
        judgements, claims = [], []
        for assertion in parsed.assertions[: 1 if main_only else None]:
            claims.append(dated(assertion.claim, as_of or self.clock().date()))
            judgements.append(await self._decide(assertion, reports, as_of))
        nothing = Judgement(text, parsed.verdict or Verdict.NO_CLAIM, note=parsed.note)
        main, *others = judgements or [nothing]
        if judgements and parsed.note:
            main = replace(main, note=" ".join(filter(None, (main.note, parsed.note))))
        if parsed.nearest and not is_rated(main.matches):
            main = replace(main, matches=parsed.nearest)
        return Outcome((main, *others), parsed.read, tuple(claims), parsed.quote)

    async def _decide(
        self,
        assertion: Assertion,
        reports: Sequence[Report],
        as_of: dt.date | None,
        *,
        waits: bool = True,
    ) -> Judgement:
        legitimacy = await self.histories.public_legitimacy(assertion, as_of)
        claim = dated(assertion.claim, as_of or self.clock().date())
        subject = await self._checker.subject(claim, legitimacy)
        finding = await self._checker.in_full(subject, as_of=as_of, supplied=reports)
        if not waits:
            return finding.judgement
        matter = Matter(claim, finding.judgement, finding.reports, as_of=as_of)
        advised = await self.counsel.at_once(matter)
        return advised if advised.model else await self._rationales.reworded(advised)

    async def sweep(self) -> None:
        """Start whatever is due: stored requests, steps, new rulings, prose and notices."""
        await self.operator.watch_storage()
        # Work whose result cannot be stored would only search the web again at every sweep.
        if not self.db.trouble:
            for queue in self._queues:
                queue.kick()

    async def drain(self) -> None:
        """Wait until nothing is running."""
        while tasks := {task for queue in self._queues for task in queue.tasks}:
            await asyncio.wait(tasks)

    async def stop(self, grace: dt.timedelta = dt.timedelta(0)) -> None:
        """Answer accepted requests for up to `grace`. The rest resume at the next start."""
        for queue in self._background:
            await queue.halt()
        with suppress(TimeoutError):
            await asyncio.wait_for(self.drain(), grace.total_seconds())
        for queue in self._queues:
            await queue.halt()

    @property
    def _queues(self) -> list[WorkQueue[Any]]:
        return [self._requests.queue, *self._background, *self._outbox.queues.values()]
