"""Labelled "X said…" claims, each with the official posts that the bot would find for it."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pipeline.claims.finder import find_claims
from pipeline.exfake.entity import weigh_posts
from pipeline.exfake.linking import entities, shipped_accounts
from pipeline.models import Models
from pipeline.training.replay import Lookups, official_posts
from pipeline.types import Claim, Post, Rating, Scores

FITTING, HELD_OUT = "fit", "test"


@dataclass(frozen=True, slots=True)
class Saying:
    claim: Claim
    kind: str
    true: bool
    posts: tuple[Post, ...] = ()


def looked_up(
    sayings: Sequence[Saying], data: Path, models: Models, lookups: Lookups
) -> list[Saying]:
    """Each as the bot reads it, asked on the archive's last day. No claim found, no posts."""
    archive = official_posts(data)
    now = max(post.time for post in archive) + dt.timedelta(seconds=1)
    found = [find_claims(saying.claim.text, "", models).claims for saying in sayings]
    texts = [claims[0].text if claims else "" for claims in found]
    asked = [(text, entities(text, shipped_accounts(), models).accounts, now) for text in texts]
    return [
        Saying(Claim(text or saying.claim.text, date=now.date()), saying.kind, saying.true, posts)
        for text, saying, posts in zip(texts, sayings, lookups.posts(archive, asked), strict=True)
    ]


def rows(sayings: Sequence[Saying], models: Models) -> list[tuple[Scores, Rating]]:
    """Score C with the true rating, for Ex-Decision."""
    return [
        (
            Scores(entity=weigh_posts(saying.claim, saying.posts, models).score),
            Rating.TRUE if saying.true else Rating.FALSE,
        )
        for saying in sayings
    ]
