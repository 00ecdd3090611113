"""Putting a claim to the operator's language model, with its cache, budget and searches."""

import asyncio
import datetime as dt
import json
import logging
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial

import aiohttp

from bot.court.checker import digest
from bot.court.protection import Protection
from bot.court.types import Clock
from bot.evidence.dossier import abridged, updated
from bot.evidence.gathering import Gatherer
from bot.settings import Settings
from bot.workers import TimedOut, Workers
from pipeline.counsel.prompt import MOST_SEARCHES, Question, question
from pipeline.counsel.reply import Reply, Unanswered, Unusable, parsed
from pipeline.counsel.verdict import Terms, counselled, in_its_words
from pipeline.defense.writers import BadRequest, Completion, OpenAIWriter, WriterError
from pipeline.types import Basis, Claim, Evidence, Judgement, Report, Verdict
from storage.counsel import ModelReplies
from storage.database import Database, StorageError

log = logging.getLogger(__name__)

_QUERY_CHARS = 150
_REMEDY = (
    "Check judge.model, CLAIMCOURT_OPENAI_KEY, and [rationale]'s base_url and timeout_seconds."
)


class Recall(Enum):
    """Which stored replies stand in for a call."""

    USABLE = auto()
    ALL = auto()
    """Rubbish too, so that a measurement can be replayed."""
    NONE = auto()


@dataclass(frozen=True, slots=True)
class Matter:
    """A claim that the built-in judge has decided, with the reports that it had."""

    claim: Claim
    built_in: Judgement
    reports: tuple[Report, ...]
    case: int | None = None
    """Its stored case, with which the model's replies are erased."""
    as_of: dt.date | None = None
    search: bool = True
    """Whether a claim that stays open gets the searches that the model asks for."""
    recall: Recall = Recall.USABLE


@dataclass(frozen=True, slots=True)
class Advice:
    judgement: Judgement
    """With the sources' own words."""
    written: Judgement
    """The same in the model's words, as far as the sources bear those out."""
    reports: tuple[Report, ...]
    reply: Reply | None = None
    """None where the model was not asked."""


class Counsel:
    def __init__(
        self,
        settings: Settings,
        session: aiohttp.ClientSession,
        key: str | None,
        db: Database,
        gatherer: Gatherer,
        workers: Workers,
        clock: Clock,
    ) -> None:
        self._settings = settings.judge
        self.terms = Terms(
            settings.judge.model or settings.rationale.model, settings.judge.thresholds
        )
        named = settings.rationale.model_copy(update={"model": self.terms.model})
        self._endpoint = OpenAIWriter(named, session, key)
        self._replies = ModelReplies(db)
        self._protection = Protection(db, workers)
        self._gatherer = gatherer
        self._workers = workers
        self._clock = clock
        self.used: Counter[str] = Counter()
        """The `calls` made, the replies `recalled`, and the `tokens` that both cost."""

    def takes(self, judgement: Judgement) -> bool:
        """Rulings and official accounts' posts are not the model's to weigh."""
        estimated = judgement.basis is not Basis.FACT_CHECK and not judgement.official
        return self._settings.reader == "openai" and estimated

    async def at_once(self, matter: Matter) -> Judgement:
        """For a check that waits: the model's judgement, or failing that the built-in one."""
        try:
            if self.takes(matter.built_in):
                return (await self.advise(matter)).written
        except (Unusable, StorageError) as error:
            log.warning("The built-in verdict stands, without the language model. %s", error)
        return matter.built_in

    async def advise(self, matter: Matter) -> Advice:
        """Raises `Unusable`, with the reason."""
        try:
            return await self._rounds(matter)
        except TimedOut:
            raise Unusable("Checking its reply took too long.") from None

    async def _rounds(self, matter: Matter) -> Advice:
        advice = await self._round(matter)
        queries = advice.reply.searches if advice.reply else ()
        if not (matter.search and queries and advice.judgement.verdict is Verdict.UNVERIFIED):
            return advice
        if await self._protection.covers(matter.claim.text):
            return advice
        reports = await self._searched(matter, queries)
        if reports == matter.reports:
            return advice
        return await self._round(replace(matter, reports=reports))

    async def _round(self, matter: Matter) -> Advice:
        built_in, run = matter.built_in, self._workers.run
        evidence = Evidence(matter.reports, preferred=self._gatherer.settings.prefer_sites)
        if (asked := await run(question, matter.claim, evidence)) is None:
            return Advice(built_in, built_in, matter.reports)
        reply = await self._reply(asked, matter)
        judgement = await run(counselled, built_in, asked, reply, self.terms)
        written = await run(in_its_words, judgement, reply)
        return Advice(judgement, written, matter.reports, reply)

    async def _reply(self, asked: Question, matter: Matter) -> Reply:
        most = self._settings.max_tokens
        key = digest([json.dumps([self.terms.model, most, asked.messages, asked.schema])])
        stored = None if matter.recall is Recall.NONE else await self._replies.get(key)
        if stored and (matter.recall is Recall.ALL or _is_usable(stored[0])):
            self.used.update(recalled=1, tokens=stored[1])
            return parsed(stored[0])
        if not await self._replies.spend(self._clock().date(), self._settings.daily_calls):
            raise Unanswered("Today's budget, judge.daily_calls, is spent.")
        try:
            text, tokens = await self._completion(asked)
        except WriterError as error:
            raise Unanswered(f"{error} {_REMEDY}") from None
        self.used.update(calls=1, tokens=tokens)
        await self._replies.add(key, matter.case, text, tokens, self._clock())
        return parsed(text)

    async def _completion(self, asked: Question) -> Completion:
        """Some endpoints refuse a schema; OpenAI's reasoning models, max_tokens and temperature."""
        ask, most = partial(self._endpoint.completion, asked.messages), self._settings.max_tokens
        schema = {"name": "judgement", "strict": True, "schema": asked.schema}
        shape = {"type": "json_schema", "json_schema": schema}
        for form in (shape, None):
            with suppress(BadRequest):
                return await ask(max_tokens=most, response_format=form)
        return await ask(
            max_tokens=None, temperature=None, max_completion_tokens=most, response_format=shape
        )

    async def _searched(self, matter: Matter, queries: Sequence[str]) -> tuple[Report, ...]:
        """Through the same searches, blocks and guards as the claim's own."""
        claims = (replace(matter.claim, text=q[:_QUERY_CHARS]) for q in queries[:MOST_SEARCHES])
        found = await asyncio.gather(*(self._gatherer.reports(c, matter.as_of) for c in claims))
        known = {report.url for report in matter.reports}
        new = {r.url: r for each in found for r in each.reports if r.url not in known}
        kept = await asyncio.to_thread(abridged, list(new.values()), matter.claim.text)
        return updated(matter.reports, kept) if kept else matter.reports


def _is_usable(text: str) -> bool:
    try:
        parsed(text)
    except Unusable:
        return False
    return True
