"""A request is stored first, and is done with only when its answer is stored too."""

import datetime as dt
import logging
from collections.abc import Collection, Iterable
from dataclasses import replace

from bot.court.admission import Admission, Busy
from bot.court.checker import digest
from bot.court.histories import Histories
from bot.court.intake import Intake
from bot.court.outbox import Outbox
from bot.court.pause import Pause
from bot.court.protection import PROTECTED
from bot.court.queue import WorkQueue
from bot.court.rechecks import Rechecks
from bot.court.turns import FairOrder, Locks
from bot.court.types import Clock, Request
from bot.settings import Settings
from bot.workers import TimedOut
from pipeline.claims.cleaning import mentions_member
from pipeline.limits import Refused
from pipeline.types import Claim, site_of
from storage.cards import StoredCards
from storage.cases import Case, Cases
from storage.database import Database, StorageError
from storage.linked import StoredLinks
from storage.personal import PersonalData
from storage.records import ParsedRequest
from storage.requests import Filed, Requests

log = logging.getLogger("bot.court.docket")

PARSED_LASTS = dt.timedelta(hours=24)
_RETRIES = (dt.timedelta(0), dt.timedelta(seconds=30))
_MOST_STARTS = 20
"""A request that is in hand at this many deaths of the process is taken to be their cause."""
FAILED = "Something went wrong on my side, so I have no verdict. Please ask again later."


class RequestHandler:
    def __init__(
        self,
        db: Database,
        admission: Admission,
        intake: Intake,
        rechecks: Rechecks,
        histories: Histories,
        outbox: Outbox,
        settings: Settings,
        clock: Clock,
    ) -> None:
        self._db = db
        self._requests = Requests(db)
        self._cards = StoredCards(db)
        self._cases = Cases(db)
        self._personal = PersonalData(db)
        self._links = StoredLinks(db)
        self._pause = Pause(db)
        self._admission = admission
        self._intake = intake
        self._rechecks = rechecks
        self._histories = histories
        self._outbox = outbox
        self._first_step = settings.schedule.steps[0]
        self._clock = clock
        self._locks = Locks()
        self._fair_order = FairOrder()
        self._started: set[int] = set()
        self.queue = WorkQueue(self._due, self._work, settings.workers.width, clock)

    async def submit(self, request: Request) -> bool:
        try:
            # Inside the transaction, so that requests that arrive together cannot share a place.
            async with self._db.transaction():
                if await self._requests.find(request.asker.person.platform, request.key):
                    return False
                request, now = await self._admission.admit(request), self._clock()
                content = digest([_content(request)])
                await self._requests.add(request, content, now, now + self._first_step)
                self._db.after_commit(self.queue.kick)
        except StorageError as error:
            raise Busy("I cannot store requests just now. Please ask again later.") from error
        return True

    async def _due(self, taken: Collection[int]) -> Iterable[int]:
        if await self._pause.get():
            return ()
        return self._fair_order.order(await self._requests.due(self._clock()), taken)

    async def _work(self, id: int) -> None:
        # Once in each process, or retries while the disk is full would count as deaths.
        if id not in self._started:
            await self._requests.start(id)
            self._started.add(id)
        if (filed := await self._requests.get(id)) is None:
            return
        try:
            if filed.starts > _MOST_STARTS:
                raise RuntimeError("The process has died too often while checking this request.")
            parsed = await self._read(filed)
            public, place = not filed.request.private, filed.request.asker.place
            cases = [
                await self._rechecks.case_for(a, public=public, place=place)
                for a in parsed.assertions
            ]
            await self._finish(id, parsed, cases)
        except Refused as refusal:
            await self._finish(id, ParsedRequest(note=str(refusal)), [])
        except StorageError:
            raise
        except Exception as error:
            log.exception("Request %d failed.", id)
            if filed.failures < len(_RETRIES) and not isinstance(error, TimedOut):
                await self._requests.fail(id, self._clock() + _RETRIES[filed.failures])
                return
            await self._finish(id, ParsedRequest(note=FAILED), [])
            text = f"A check failed ({type(error).__name__}), and its asker was told. See the log."
            await self._outbox.alert("check.failed", text)

    async def _read(self, filed: Filed) -> ParsedRequest:
        """A hundred people who send one link cause one fetch and one search for claims."""
        async with self._locks[filed.digest]:
            now, request = self._clock(), filed.request
            if parsed := await self._requests.recall(filed.digest, now - PARSED_LASTS):
                return parsed
            parsed = replace(await self._intake.read(*_content(request)), nearest=())
            parsed = await self._screened(parsed, request)
            async with self._db.transaction():
                # Nothing is remembered of someone who erased their data meanwhile.
                latest = await self._requests.get(filed.id)
                # With a note, something was unreadable or unrated, and may not be next time.
                if latest and not latest.author_erased and not parsed.note:
                    await self._requests.remember(filed.digest, parsed, now)
            return parsed

    async def _screened(self, parsed: ParsedRequest, request: Request) -> ParsedRequest:
        """Without its accusations, or the text of a screenshot that holds one."""
        addressed = mentions_member(f"{request.text} {request.remark}")
        kept = [
            a for a in parsed.assertions if await self._rechecks.may_open(a, addressed=addressed)
        ]
        if len(kept) == len(parsed.assertions):
            return parsed
        return ParsedRequest(tuple(kept), PROTECTED, withheld=True)

    async def _finish(self, id: int, parsed: ParsedRequest, cases: list[Case]) -> None:
        async with self._db.transaction():
            # Read again, since its asker or its author may have erased their data meanwhile.
            if (filed := await self._requests.get(id)) is None:
                await self._cases.drop_unasked([case.id for case in cases], keep_corrected=True)
                return
            checked = list(zip(parsed.assertions, cases, strict=True))
            legitimacy = await self._histories.enter(filed.request, checked)
            for assertion, case in checked:
                own = legitimacy if assertion.maker == "author" else None
                await self._cards.add(id, case.id, own, self._clock())
                if (post := assertion.linked_post) and (url := assertion.claim.source_url):
                    await self._links.add(id, post, url, self._clock().date())
            await self._requests.finish(id, replace(parsed, assertions=()))
            if filed.author_erased:
                await self._personal.erase_words(id)
            await self._outbox.answer(id)
        self._started.discard(id)


def _content(request: Request) -> tuple[Claim, str, tuple[str, ...], str]:
    """A link sets a claim apart from its repeats, so one that no search can find is left out."""
    unfindable = request.post == request.key or site_of(request.source_url) == "discord.com"
    source = None if unfindable else request.source_url
    said = Claim(request.text, None, request.date, source)
    return said, request.context, request.images, request.remark
