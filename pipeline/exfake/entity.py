"""Ex-Entity: what the official accounts of a claim's people and bodies say about it.

An account is an interested party. Its post settles that its owner said something, and its denial
counts against a claim, but it never confirms a claim about the world.
"""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from pipeline.exfake.attribution import Attribution, attribution, own_words, speech
from pipeline.exfake.contrast import Contrast, contrast
from pipeline.exfake.statements import gist
from pipeline.exfake.weights import weights
from pipeline.models import CONTRADICTS, ENTAILS, Models, Stance
from pipeline.text.dates import reach
from pipeline.text.plain import plain, without_long_runs
from pipeline.types import NEUTRAL, Claim, Line, Post, Verdict

_READ = 3
_RELEVANT = 0.5
"""The share of a claim's words that a post must have before its stance is asked for."""
_SAME_SUBJECT = 0.5
"""The cosine below which a negation is about something else."""
_SURE = 0.8
_DENIAL_LASTS = dt.timedelta(days=180)
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e)\b(?!')")


@dataclass(frozen=True, slots=True)
class Official:
    score: float = NEUTRAL
    """The paper's score C: the mean of 100, 50 or 0 for each relevant post."""
    verdict: Verdict | None = None
    """Set only where a post settles whether its owner said something."""
    whats_true: tuple[Line, ...] = ()
    whats_false: tuple[Line, ...] = ()
    lines: tuple[Line, ...] = ()
    """Every relevant post."""


@dataclass(frozen=True, slots=True)
class _Reading:
    line: Line
    points: float
    settles: bool = False


def weigh_posts(claim: Claim, posts: Sequence[Post], models: Models) -> Official:
    passages = {}
    for post in posts:
        if found := _closest_passage(claim.text, post, models):
            passages[found[0]] = (post, *found)
    if not passages:
        return Official()
    said = speech(claim.text)
    asked, *vectors = models.embed([said.what if said else gist(claim.text), *map(gist, passages)])
    cosines = {text: float(asked @ vector) for text, vector in zip(passages, vectors, strict=True)}
    closest = sorted(passages.values(), key=lambda p: -p[2].claimed - cosines[p[1]])
    readings = [_read(claim, *passage, models) for passage in closest[:_READ]]
    # Having said it once settles the matter, whatever was said at other times.
    settling = [reading for reading in readings if reading.settles]
    counted = settling or readings
    score = fmean(reading.points for reading in counted)
    return Official(
        score,
        (Verdict.TRUE if score > NEUTRAL else Verdict.FALSE) if settling else None,
        tuple(reading.line for reading in counted if reading.points > NEUTRAL),
        tuple(reading.line for reading in counted if reading.points < NEUTRAL),
        tuple(reading.line for reading in readings),
    )


def _closest_passage(claim: str, post: Post, models: Models) -> tuple[str, Contrast] | None:
    """A short post whole, or the two sentences of a long one that share most with the claim."""
    text, rarity = without_long_runs(plain(post.text)), weights(models.weights).rarity
    passages = [text]
    if len(text) > 400:
        sentences = models.sentences(text[:5000])
        passages = [" ".join(sentences[i : i + 2])[:500] for i in range(len(sentences))]
    said = speech(claim)
    own = said is not None and said.is_to(_author(post))
    # The owner's name alone does not make a post relevant.
    name = "|".join(map(re.escape, _author(post).split()))
    wanted = re.sub(rf"(?i)\b(?:{name})\b(?:'s)?", "", said.what if said and own else gist(claim))
    contrasts = {p: contrast(wanted, gist(p), _author(post), rarity) for p in passages}
    passage, best = max(contrasts.items(), key=lambda item: item[1].claimed)
    relevant = best.claimed >= _RELEVANT and best.stated > 0 and not best.other_name
    return (passage, best) if relevant else None


def _read(claim: Claim, post: Post, passage: str, words: Contrast, models: Models) -> _Reading:
    author = _author(post)
    posted = own_words(passage, author)
    line = Line(f"{author} posted: “{passage}”", post.url, post.time.date(), author)
    window = reach(claim.text)
    stale = window and claim.date and claim.date - post.time.date() > window
    if stale or not posted:
        return _Reading(line, NEUTRAL)
    said = speech(claim.text)
    own = said if said and said.is_to(author) else None
    if own and not words.figures_added and _says(own, author, posted, models):
        return _Reading(line, 0 if own.denied else 100, settles=True)
    outdated = claim.date and claim.date - post.time.date() > _DENIAL_LASTS
    if outdated or not _denies(gist(claim.text), author, posted, models):
        return _Reading(line, NEUTRAL)
    # Saying the opposite on another day is no denial of having said it.
    if own and not attribution(posted) and not _disowns(posted, own.what, models):
        return _Reading(line, NEUTRAL)
    return _Reading(line, 0)


def _says(said: Attribution, author: str, posted: str, models: Models) -> bool:
    """Both models must agree. The author is named on both sides, so that "I" meets "she"."""
    premise, hypothesis = f'{author} said: "{posted}"', f"{author} {said.verb} {said.what}"
    if models.read([(premise, hypothesis)]).probabilities[0, ENTAILS] < _SURE:
        return False
    # To the reader, reported speech and the first person both sound like words passed on.
    stance = models.stances([((premise,), hypothesis)]).probabilities[0]
    if stance[Stance.SUPPORTS] + stance[Stance.RELAYS] < _SURE:
        return False
    return bool(_FIRST_PERSON.search(posted)) or not _disowns(posted, said.what, models)


def _disowns(posted: str, statement: str, models: Models) -> bool:
    """Whether a post passes the words on as someone else's."""
    return bool(models.stances([((posted,), statement)]).probabilities[0, Stance.RELAYS] >= _SURE)


def _denies(claim: str, author: str, posted: str, models: Models) -> bool:
    """NLI calls merely different things contradictory, so the words must show a denial too."""
    premise = _FIRST_PERSON.sub(lambda _: author, posted)
    rarity = weights(models.weights).rarity
    contrasts = [
        contrast(claim, part, author, rarity) for part in (premise, *models.sentences(premise))
    ]
    if not any(c.negated or c.other_figure for c in contrasts):
        return False
    ours, theirs = models.embed([claim, premise])
    if ours @ theirs < _SAME_SUBJECT:
        return False
    return bool(models.read([(premise, claim)]).probabilities[0, CONTRADICTS] >= _SURE)


def _author(post: Post) -> str:
    return post.author or post.handle
