"""Ex-Source: whose history a claim belongs in, and who may read it."""

import datetime as dt
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from bot.court.types import DECIDED, Clock, Entry, History, Person, Request, Standing, Start, Viewer
from bot.evidence.known import KnownClaims
from bot.settings.court import LegitimacySettings
from pipeline.claims.links import canonical
from pipeline.defense.sites import Reliability, is_among, reliability
from pipeline.exfake.source import STARTS, legitimacy
from pipeline.limits import Refused
from pipeline.types import NEUTRAL, site_of
from storage.cases import Case
from storage.database import Database
from storage.histories import SITES, Source, StoredHistories, Sums
from storage.records import Assertion

SHOWN = 1000
"""The most entries that a history lists. Its scores count them all."""
_LISTS = "the bot's list of sites (from Wikipedia's source lists, CRED-1 and official domains)"
_RATED = {Reliability.ENCYCLOPEDIA: "an encyclopedia"}


class Histories:
    def __init__(
        self,
        db: Database,
        settings: LegitimacySettings,
        known: KnownClaims,
        clock: Clock,
        preferred: Collection[str] = (),
    ) -> None:
        self._stored = StoredHistories(db)
        self._members = settings.members
        self._known = known
        self._clock = clock
        self._preferred = preferred

    async def public_legitimacy(self, assertion: Assertion, as_of: dt.date | None = None) -> float:
        """Score B for a public figure or a site. A member's is weighed in on their card alone."""
        claim = assertion.claim
        if claim.speaker:
            # A ruling on this very claim comes after it, and must not vouch for it.
            said = claim.date or as_of
            before = said and said - dt.timedelta(days=said > dt.date.min)
            cutoff = min(filter(None, (before, as_of)), default=None)
            return await self._known.legitimacy(claim.speaker, cutoff)
        if assertion.maker == "site":
            site = Source(site_of(claim.source_url), SITES)
            # The running totals cannot be wound back to an earlier day.
            sums = Sums({}, NEUTRAL) if as_of else await self._stored.sums(site, claim.source_url)
            return _standing(sums, "", self._start(site.name)).score
        return NEUTRAL

    async def enter(
        self, request: Request, checked: Sequence[tuple[Assertion, Case]]
    ) -> float | None:
        """Count each post once, by its main decided claim. Gives the author's earlier score."""
        score = None
        undecided_last = sorted(
            checked, key=lambda c: c[1].finding.judgement.verdict not in DECIDED
        )
        for assertion, case in undecided_last:
            url = assertion.claim.source_url
            if assertion.maker == "site" and url:
                await self._stored.add(Source(site_of(url), SITES), url, case.id, self._clock())
            elif assertion.maker == "author" and request.author and request.asker.server:
                member = Source(request.author.key, request.asker.place)
                if await self._kept(member):
                    post = request.post or case.key
                    earlier = _standing(await self._stored.sums(member, post), "")
                    score = earlier.score if earlier.count else None
                    await self._stored.add(member, post, case.id, self._clock())
        return score

    async def correct(self, case: int) -> None:
        await self._stored.correct(case)

    async def member(self, viewer: Viewer, person: Person | None = None) -> History:
        """The viewer's own history in this server. Not even a moderator may see another's."""
        if person not in (None, viewer.person):
            raise Refused("A member's history is shown only to that member.")
        source = self._own(viewer)
        sums, entries = await self._stored.sums(source), await self._stored.entries(source, SHOWN)
        history = _history(viewer.person.id, "member", sums, entries)
        return replace(history, kept=await self._kept(source))

    async def public(self, name: str) -> History:
        """A public figure's history, from rulings, or a site's, from its rating and its checks."""
        name = name.strip()
        site = Source(site_of(canonical(name if "://" in name else f"https://{name}")), SITES)
        start = self._start(site.name)
        if site.name and ((sums := await self._stored.sums(site)).by_topic or start):
            # The wording would reveal what was checked in private or in another server.
            entries = [replace(e, claim="") for e in await self._stored.entries(site, SHOWN)]
            return _history(site.name, "site", sums, entries, start)
        names = await self._known.speakers(name, 5) if name else []
        if not names:
            raise Refused(
                "I have no rulings on anyone of that name, and no rating or check of such a site, "
                "so it stands at a neutral 50. "
                "Public figures' histories fill in as PolitiFact's archive is read or imported."
            )
        if len(names) > 1 and names[0].casefold() != name.casefold():
            raise Refused(f"Which do you mean: {', '.join(names)}?")
        return await self._figure(names[0])

    async def figures(self, typed: str) -> list[str]:
        """The public figures with rulings whose names match what was typed."""
        return await self._known.speakers(typed)

    async def join(self, viewer: Viewer) -> None:
        await self._stored.set_consent(self._own(viewer), True, self._clock())

    async def leave(self, viewer: Viewer) -> None:
        """Stop recording in this server, and erase what was recorded."""
        await self._stored.set_consent(_member(viewer), False, self._clock())

    def _start(self, site: str) -> Start | None:
        # A bare word is somebody's name, even where it is a rated domain such as "gov".
        rating = reliability(site, self._preferred) if "." in site else Reliability.UNRATED
        if rating not in STARTS:
            return None
        if is_among(site, self._preferred):
            return Start(STARTS[rating], "this bot's operator trusts it")
        return Start(STARTS[rating], f"{_LISTS} rates it as {_RATED.get(rating, rating)}")

    def _own(self, viewer: Viewer) -> Source:
        if self._members == "off":
            raise Refused("This bot's operator has turned members' histories off.")
        return _member(viewer)

    async def _kept(self, member: Source) -> bool:
        if self._members == "off":
            return False
        joined = await self._stored.consent(member)
        return self._members == "everyone" if joined is None else joined

    async def _figure(self, name: str) -> History:
        entries = [
            Entry(
                dt.datetime.combine(ruling.published, dt.time(), dt.UTC),
                ruling.rating.confidence,
                ruling.statement,
                ruling.topic,
            )
            for ruling in await self._known.record(name)
        ]
        confidences: Mapping[str, list[float]] = defaultdict(list)
        for entry in entries:
            confidences[""].append(entry.confidence)
            confidences[entry.topic].append(entry.confidence)
        by_topic = {topic: (sum(each), len(each)) for topic, each in confidences.items()}
        mean = (await self._known.totals(name)).overall_mean
        return _history(name, "figure", Sums(by_topic, mean), entries[-SHOWN:])


def _member(viewer: Viewer) -> Source:
    if viewer.server is None:
        raise Refused("Histories are kept apart for each server, so please ask in one.")
    return Source(viewer.person.key, viewer.place)


def _standing(sums: Sums, topic: str, start: Start | None = None) -> Standing:
    total, count = sums.by_topic.get(topic, (0.0, 0))
    return Standing(
        legitimacy(total, count, sums.overall_mean, start.score if start else None), count
    )


def _history(
    name: str,
    kind: Literal["member", "figure", "site"],
    sums: Sums,
    entries: Sequence[Entry],
    start: Start | None = None,
) -> History:
    """The curve is worked backwards from today's totals, so it holds for a shortened list too."""
    total, count = sums.by_topic.get("", (0.0, 0))
    curve = []
    for entry in reversed(entries):
        then = replace(sums, by_topic={"": (total, count)})
        curve.append((entry.time, _standing(then, "", start).score))
        total, count = total - entry.confidence, count - 1
    commonest = sorted(filter(None, sums.by_topic), key=lambda topic: -sums.by_topic[topic][1])
    topics = {topic: _standing(sums, topic, start) for topic in commonest}
    overall = _standing(sums, "", start)
    return History(name, kind, overall, topics, tuple(entries), tuple(curve[::-1]), start=start)
