"""Past claims replayed at each time step, with only what had been published by then."""

import datetime as dt
import gzip
import json
import random
import zlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean, quantiles

from pipeline.exfake.entity import weigh_posts
from pipeline.exfake.facts import fact_score, match
from pipeline.exfake.linking import entities, shipped_accounts
from pipeline.exfake.source import legitimacy
from pipeline.models import Models
from pipeline.training import checkthat
from pipeline.training.checkthat import Search
from pipeline.types import NEUTRAL, Account, Claim, Evidence, FactCheck, Post, Rating, Scores

STEPS = {
    "now": dt.timedelta(0),
    "1 h": dt.timedelta(hours=1),
    "24 h": dt.timedelta(hours=24),
    "30 days": dt.timedelta(days=30),
}
"""The paper's three steps, and the last moment at which a ruling reopens a claim."""
STATEMENTS, STORIES = "2016 statements", "FakeNewsNet shares"
SAMPLED_STATEMENTS = 300
"""From each half of 2016: the first for training, the second for reporting."""
SAMPLED_SHARES = 4
"""From each story."""
_DAY = dt.timedelta(days=1)
_RULED_AFTER = dt.timedelta(days=30)


@dataclass(frozen=True, slots=True)
class Lookups:
    """The bot's own searches. Each stores its first argument, then answers the questions."""

    checks: Search
    posts: Callable[
        [Sequence[Post], Sequence[tuple[str, Sequence[Account], dt.datetime]]],
        list[tuple[Post, ...]],
    ]
    legitimacy: Callable[
        [Sequence[FactCheck], Sequence[tuple[str, dt.date, str | None]]], list[float]
    ]


@dataclass(frozen=True, slots=True)
class Event:
    """A claim as it was made, with what its source had earned by then."""

    corpus: str
    claim: Claim
    time: dt.datetime
    rating: Rating
    training: bool
    legitimacy: float = NEUTRAL


@dataclass(frozen=True, slots=True)
class Snapshot:
    event: Event
    step: str
    evidence: Evidence


def rows(data: Path, models: Models, lookups: Lookups) -> list[tuple[Scores, Rating]]:
    """Scores A, B and C with the true rating, for every step of the training part."""
    training = [event for event in events(data, lookups) if event.training]
    return [(scores(s, models), s.event.rating) for s in snapshots(training, data, models, lookups)]


def scores(snapshot: Snapshot, models: Models) -> Scores:
    claim, evidence = snapshot.event.claim, snapshot.evidence
    return Scores(
        fact=fact_score(match(claim, evidence.checks, models)),
        source=snapshot.event.legitimacy,
        entity=weigh_posts(claim, evidence.posts, models).score,
    )


def events(data: Path, lookups: Lookups) -> list[Event]:
    return sorted([*_statements(data, lookups), *_shares(data)], key=lambda event: event.time)


def snapshots(
    replayed: Sequence[Event], data: Path, models: Models, lookups: Lookups
) -> list[Snapshot]:
    """Each event at each step. A ruling has a date but no hour, so it counts from the next day."""
    moments = [
        (event, step, event.time + delay) for event in replayed for step, delay in STEPS.items()
    ]
    days = list(dict.fromkeys((event.claim.text, (now - _DAY).date()) for event, _, now in moments))
    found = lookups.checks(list(checkthat.politifact(data).values()), days)
    checks = dict(zip(days, found, strict=True))
    texts = {event.claim.text for event in replayed}
    named = {text: entities(text, shipped_accounts(), models).accounts for text in texts}
    posts = lookups.posts(
        official_posts(data),
        [(event.claim.text, named[event.claim.text], now) for event, _, now in moments],
    )
    return [
        Snapshot(
            event, step, Evidence(checks=checks[event.claim.text, (now - _DAY).date()], posts=p)
        )
        for (event, step, now), p in zip(moments, posts, strict=True)
    ]


def _statements(data: Path, lookups: Lookups) -> list[Event]:
    """A statement is taken to be made at noon UTC."""
    checks = list(checkthat.politifact(data).values())
    made = [
        Event(
            STATEMENTS,
            Claim(check.statement, check.speaker, day),
            dt.datetime.combine(day, dt.time(12), dt.UTC),
            check.rating,
            training=day.month <= 6,
        )
        for check in checks
        if check.rating and (day := check.stated) and day.year == 2016
        if check.published and check.published >= day
    ]
    sample = [
        event
        for training in (True, False)
        for event in random.Random(0).sample(
            [event for event in made if event.training is training], SAMPLED_STATEMENTS
        )
    ]
    asked = [(event.claim.speaker or "", (event.time - _DAY).date(), None) for event in sample]
    earned = lookups.legitimacy(checks, asked)
    return [replace(event, legitimacy=score) for event, score in zip(sample, earned, strict=True)]


def _shares(data: Path) -> list[Event]:
    """A share asserts its story's headline.

    Only training stories enter a sharer's history, and only `_RULED_AFTER` the share.
    """
    folder = data / "fakenewsnet"
    with gzip.open(folder / "stories.jsonl.gz", "rt", encoding="utf-8") as lines:
        stories = {story["id"]: story for story in map(json.loads, lines)}
    fake = dict(line.split() for line in (folder / "shares-labels.txt").read_text().splitlines())
    shares = {}
    for line in (folder / "shares.txt").read_text().splitlines():
        story, *entries = line.strip().split(",")
        earliest = sorted(((float(e.split()[1]), e.split()[0]) for e in entries), reverse=True)
        shares[story] = {user: seconds for seconds, user in earliest}
    # The file's clock has no stated origin, but most stories are first shared as they appear.
    origin = quantiles(
        float(stories[story]["publish_date"]) - min(times.values())
        for story, times in shares.items()
        if stories.get(story, {}).get("publish_date")
    )[0]
    ratings = {story: Rating.FALSE if fake[story] == "1" else Rating.TRUE for story in shares}
    training = {story for story in shares if zlib.crc32(story.encode()) % 2}
    histories = defaultdict(list)
    for story in sorted(training):
        for user, seconds in shares[story].items():
            known = seconds + _RULED_AFTER.total_seconds()
            histories[user].append((known, ratings[story].confidence))
    everyone = [entry for history in histories.values() for entry in history]

    found = []
    for story, times in shares.items():
        title = stories.get(story, {}).get("title") or ""
        if len(title.split()) < 4:
            continue
        for user in random.Random(story).sample(sorted(times), min(len(times), SAMPLED_SHARES)):
            own, overall = (
                [confidence for known, confidence in history if known <= times[user]]
                for history in (histories[user], everyone)
            )
            time = dt.datetime.fromtimestamp(origin + times[user], dt.UTC)
            earned = legitimacy(sum(own), len(own), fmean(overall or [NEUTRAL]))
            claim = Claim(title, date=time.date())
            found.append(Event(STORIES, claim, time, ratings[story], story in training, earned))
    return found


def official_posts(data: Path) -> list[Post]:
    with (data / "official_posts/trump-clinton-2016.jsonl").open(encoding="utf-8") as lines:
        return [
            Post("x", row["handle"], row["id"], row["text"], dt.datetime.fromisoformat(row["time"]))
            for row in map(json.loads, lines)
        ]
