"""An open question gets the best cited passage, or is told what the bot is for."""

import datetime as dt
import re
from dataclasses import replace

from bot.court.protection import PROTECTED, Protection
from bot.evidence.gathering import Gatherer
from bot.workers import Workers
from pipeline.claims.finder import OPEN_QUESTION
from pipeline.claims.language import in_another_language
from pipeline.conversation.answering import best_passage
from pipeline.conversation.intents import intent_of
from pipeline.conversation.types import FOLLOW_UPS, Intent
from pipeline.types import Claim, Verdict
from storage.records import ParsedRequest

EXAMPLE = "I check claims. Send me one, such as “Wind turbine noise causes cancer.”"
QUOTED = "This is the closest passage that I found. I have not checked it."
_UNANSWERED = "I found no passage that answers that."
_NO_CHECK = "To ask about a check, reply to my answer."
_UNMARKED = re.compile(
    r"(?:[Ww]h(?:at|o|ere|en|y|ich)|[Hh]ow)\b[^.,!?]{1,80}"
    r"|(?i:(?:please )?(?:(?:tell|give|show) me|explain|describe|list|name)\b"
    r"(?!.*\b(?:if|whether|that)\b))[^.,!?]{1,80}[.?]?"
)
"""Without its mark, or as a request, a question can pass for a claim. The model says which."""
_UNSEARCHABLE = re.compile(r"@|\b(?i:s?he|they|him|them)\b")
"""A member is never put to a search engine, and "how many did they close?" would find anything."""


class Questions:
    def __init__(self, gatherer: Gatherer, workers: Workers) -> None:
        self._gatherer = gatherer
        self._workers = workers
        self._protection = Protection(gatherer.db, workers)

    async def answered(
        self, text: str, parsed: ParsedRequest, as_of: dt.date | None = None
    ) -> ParsedRequest:
        """`parsed` is what `text` was found to claim. It stands unless `text` asks instead."""
        unmarked = len(parsed.assertions) == 1 and _UNMARKED.fullmatch(text.strip())
        if parsed.read or not (unmarked or parsed.verdict is Verdict.NO_CLAIM):
            return parsed
        if await self._workers.run(in_another_language, text):
            return parsed
        intent = await self._workers.run(intent_of, text)
        if unmarked:
            if intent is not Intent.QUESTION:
                return parsed
            parsed = ParsedRequest(note=OPEN_QUESTION, verdict=Verdict.NO_CLAIM)
        if intent in FOLLOW_UPS:
            return replace(parsed, note=f"{_NO_CHECK} {EXAMPLE}")
        if intent is not Intent.QUESTION or _UNSEARCHABLE.search(text):
            return replace(parsed, note=EXAMPLE) if parsed.note == OPEN_QUESTION else parsed
        if await self._protection.covers(text):
            return ParsedRequest(note=PROTECTED, withheld=True)
        found = await self._gatherer.reports(Claim(text), as_of)
        preferred = self._gatherer.settings.prefer_sites
        if quote := await self._workers.run(best_passage, text, found.reports, preferred):
            return replace(parsed, note=QUOTED, quote=quote)
        failed = f"Could not reach: {', '.join(found.failed)}. " if found.failed else ""
        return replace(parsed, note=f"{failed}{_UNANSWERED} {EXAMPLE}")
