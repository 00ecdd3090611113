"""From what someone sent (words, links, screenshots) to the claims in it."""

import datetime as dt
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from bot.court.checker import Checker
from bot.court.questions import Questions
from bot.evidence.gathering import Gatherer
from bot.evidence.known import KnownClaims
from bot.workers import Workers
from pipeline.claims.finder import MOST_CLAIMS, find_claims, find_page_claims
from pipeline.claims.language import FOREIGN
from pipeline.claims.links import LINK, canonical, links_in
from pipeline.claims.types import Found
from pipeline.exfake.near import near
from pipeline.exfake.shipped import shipped_accounts
from pipeline.limits import TEXT_CHARS, Refused, require_within
from pipeline.sources.page import Kind, Page
from pipeline.sources.x import POST_LINK
from pipeline.types import NEUTRAL, Claim, Match, Relation
from storage.accounts import Accounts
from storage.database import Database
from storage.records import Assertion, Maker, ParsedRequest

ATTACHMENTS = 3
"""Screenshots and links read for one request."""
POINTS = re.compile(r"^\D*\b(?:this|these|those)\b(?! (?:year|month|week))\D*$", re.IGNORECASE)
"""Beside another post, "This can't be real" speaks of that post and claims nothing of its own."""
_POST_CHARS = 500
"""Up to this size, a whole text may be one rated claim spread over several sentences."""


class Intake:
    def __init__(
        self,
        db: Database,
        known: KnownClaims,
        gatherer: Gatherer,
        checker: Checker,
        workers: Workers,
    ) -> None:
        self._accounts = Accounts(db)
        self._known = known
        self._gatherer = gatherer
        self._checker = checker
        self._workers = workers
        self._questions = Questions(gatherer, workers)

    async def read(
        self,
        said: Claim,
        context: str = "",
        images: Sequence[str | bytes] = (),
        remark: str = "",
        as_of: dt.date | None = None,
    ) -> ParsedRequest:
        """`said` holds the whole text, and what is known of who said it, when and where.

        The sender's own words come first. Words, a link or an image that cannot be read refuse
        the request only where nothing else in it can be checked.
        """
        require_within(len(said.text), TEXT_CHARS, "That text")
        if remark.strip() and (asked := await self._remarked(remark, said.text)):
            return asked
        links, words = links_in(said.text), LINK.sub("", said.text).strip()
        parts, refusal = [], None
        if words or not (links or images):
            own = replace(said, source_url=canonical(links[0])) if links else said
            # With something attached, "is this true?" asks about that, not the message above.
            above = "" if links or images else context
            try:
                found = await self._workers.run(find_claims, own.text, above)
                parts.append(await self.asserted(found, own, "author", as_of))
            except Refused as refused:
                refusal = refused
        attachments = [partial(self._gatherer.read_image, image) for image in images]
        attachments += [partial(self._gatherer.read_link, link) for link in links]
        for attachment in attachments[:ATTACHMENTS]:
            if sum(len(part.assertions) for part in parts) < MOST_CLAIMS:
                try:
                    parts.append(await self._claims_on(await attachment(), said, as_of))
                except Refused as refused:
                    refusal = refusal or refused
        return await self._questions.answered(said.text, _together(parts, refusal), as_of)

    async def _remarked(self, remark: str, post: str) -> ParsedRequest | None:
        """The asker's own claim or link, where they add one to the post that they reply to."""
        if links_in(remark):
            with suppress(Refused):
                linked = (await self.read(Claim(remark))).assertions
                kept = tuple(a if a.maker == "site" else replace(a, maker=None) for a in linked)
                return ParsedRequest(kept) if kept else None
            return None
        # Tried bare first, because "is this true?" with a context takes the context's claims.
        bare = await self._workers.run(find_claims, remark, "")
        if not bare.cleaned or POINTS.search(bare.cleaned) or (bare.foreign and not bare.claims):
            return None
        found = await self._workers.run(find_claims, remark, post)
        own = (claim.text for claim in found.claims if not POINTS.search(claim.text))
        assertions = tuple(Assertion(Claim(text)) for text in own)
        return ParsedRequest(assertions) if assertions else None

    async def _claims_on(self, page: Page, said: Claim, as_of: dt.date | None) -> ParsedRequest:
        """A page's claims are the page's, never those of whoever passed it on."""
        if page.kind is Kind.FACT_CHECK:
            await self._known.add(page.checks)
            rated = [Claim(c.statement, c.speaker, c.stated or c.published) for c in page.checks]
            return ParsedRequest(tuple(map(Assertion, rated or [Claim(page.text, page.author)])))
        source = canonical(page.url) if page.url and page.kind is not Kind.IMAGE else None
        owner = await self._owner(page.author) if page.kind is Kind.POST else None
        claim = Claim(page.text[:TEXT_CHARS], owner or said.speaker, page.date or said.date, source)
        maker: Maker = "site" if page.kind is Kind.ARTICLE else None
        found = await self._workers.run(find_page_claims, claim.text, page.title or "")
        parsed = await self.asserted(found, claim, maker, as_of)
        if page.kind is Kind.POST and (post := POST_LINK.fullmatch(source or "")):
            traced = tuple(replace(each, linked_post=post[1]) for each in parsed.assertions)
            return replace(parsed, assertions=traced)
        return replace(parsed, read=page.text) if page.kind is Kind.IMAGE else parsed

    async def _owner(self, handle: str | None) -> str | None:
        """The public figure or body whose official account on X this is."""
        if not handle:
            return None
        accounts = (*await self._accounts.all(), *shipped_accounts())
        owners = (a for a in accounts if (a.platform, a.handle.lower()) == ("x", handle.lower()))
        return next((account.name for account in owners), None)

    async def asserted(
        self, found: Found, said: Claim, maker: Maker, as_of: dt.date | None
    ) -> ParsedRequest:
        assertions = [
            Assertion(replace(said, text=claim.text), maker if claim.endorsed else None)
            for claim in found.claims
        ]
        if not _may_be_one_claim(found):
            return ParsedRequest(
                tuple(assertions), found.note, None if assertions else found.verdict
            )
        # A text that matches a fact-check is a claim, however much it sounds like talk.
        whole = replace(said, text=found.cleaned)
        nearest = await self._nearest(whole, as_of)
        # Where no evidence is weighed that is the only sign of a claim, so a near match is enough.
        if is_rated(nearest) or (found.note == FOREIGN and near(nearest)):
            parts = [await self._nearest(assertion.claim, as_of) for assertion in assertions]
            if not any(map(is_rated, parts)):
                endorsed = assertions and all(assertion.maker for assertion in assertions)
                return ParsedRequest((Assertion(whole, maker if endorsed else None),))
        if not assertions:
            return ParsedRequest(note=found.note, verdict=found.verdict, nearest=nearest)
        return ParsedRequest(tuple(assertions), nearest=() if is_rated(nearest) else nearest)

    async def _nearest(self, claim: Claim, as_of: dt.date | None) -> tuple[Match, ...]:
        subject = await self._checker.subject(claim, NEUTRAL)
        return (await self._checker.by_rulings(subject, as_of=as_of)).judgement.matches


def is_rated(matches: Sequence[Match]) -> bool:
    """Whether any of them is about the very claim, and not merely near it."""
    return any(match.relation is not Relation.RELATED for match in matches)


def _may_be_one_claim(found: Found) -> bool:
    if not found.claims:
        return bool(found.cleaned)
    return len(found.claims[0].text) + 1 < len(found.cleaned) <= _POST_CHARS


def _together(parts: Sequence[ParsedRequest], refusal: Refused | None) -> ParsedRequest:
    assertions: dict[str, Assertion] = {}
    for assertion in (a for part in parts for a in part.assertions):
        assertions.setdefault(assertion.claim.text.casefold(), assertion)
    read = "\n\n".join(part.read for part in parts if part.read) or None
    if assertions:
        main = next(part for part in parts if part.assertions)
        note = str(refusal) if refusal else None
        return ParsedRequest(
            tuple(assertions.values())[:MOST_CLAIMS], note, None, read, main.nearest
        )
    if refusal:
        raise refusal
    return replace(parts[-1], read=read)
