"""Why a rated statement got its ruling, briefly quoted from the fact-check itself."""

import re
from collections.abc import Sequence

from pipeline.defense.passages import plain
from pipeline.exfake.statements import gist, words
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.types import FactCheck, Line, Rating

QUOTED = 320
"""The most characters quoted for one side."""

_HEADING = re.compile(r"^\W*(?:our|politifact) (?:ruling|rating|conclusion)\W*$", re.I | re.M)
_RATES = re.compile(
    r"\b(?:we|politifact)\b.{0,30}\b(?:rate|rule|give)\b|\b(?:rating|rates?)\b.{0,40}"
    r"(?-i:True|False)|(?-i:(?:Mostly|Half) (?:True|False)|Pants on Fire)",
    re.IGNORECASE,
)
_RESTATES = re.compile(
    r"\b(?:said|says?|claim(?:s|ed|ing)?|wrote|tweeted|stated|posted|according to)\b", re.I
)
_TURNS = re.compile(r"(?:But|Yet|(?:However|Still|That said|Nevertheless)(?=,)),? ")
_LAST_PARAGRAPHS = 3
_TRIED = 4


def sides(check: FactCheck, rating: Rating, models: Models) -> tuple[list[Line], list[Line]]:
    """What is true and what is false in the rated statement."""
    sentences = conclusion(check, models)
    if not _HEADING.search(plain(check.text or "")):
        sentences = _telling(check, rating, sentences, models)
    true, false = _divided(check, rating, sentences, models)
    leading = {Rating.HALF_TRUE: (True, True)}.get(
        rating, (rating.confidence > 50, rating.confidence < 50)
    )
    texts = [_brief(true), _brief(false)]
    for side, needed in enumerate(leading):
        if needed and not texts[side]:
            texts[side] = _headline(check, rating, side)
    for_it, against = (
        [Line(text, check.url, check.published, check.publisher)] if text else [] for text in texts
    )
    return for_it, against


def conclusion(check: FactCheck, models: Models) -> list[str]:
    """The article's closing reasons, without its restating of the claim and of the rating."""
    *body, closing = _HEADING.split(plain(check.text or ""))
    paragraphs = [line for line in closing.splitlines() if line.strip()]
    if not body:
        rated = [index for index, line in enumerate(paragraphs) if _RATES.search(line)]
        paragraphs = paragraphs[: rated[-1] + 1][-_LAST_PARAGRAPHS:] if rated else []
    stated = set(words(gist(check.statement)))
    reasons: list[str] = []
    for place, paragraph in enumerate(paragraphs[:12]):
        for index, sentence in enumerate(_sentences(paragraph, models)):
            if _RATES.search(sentence):
                return reasons
            repeats = len(stated & set(words(sentence))) >= 0.6 * len(stated)
            opens = bool(body) and place == index == 0
            if len(sentence.split()) >= 3 and not (
                _RESTATES.search(sentence) and (opens or repeats)
            ):
                reasons.append(sentence)
    return reasons


def _telling(check: FactCheck, rating: Rating, sentences: list[str], models: Models) -> list[str]:
    """A short check has no summing-up and may end on an aside, so NLI picks what backs it."""
    last, statement = sentences[-_TRIED:], gist(check.statement)
    odds = models.read([(sentence, statement) for sentence in last]).probabilities
    backs = odds[:, ENTAILS if rating.confidence > 70 else CONTRADICTS]
    return [sentence for sentence, chance in zip(last, backs, strict=True) if chance > 0.8]


def _sentences(paragraph: str, models: Models) -> list[str]:
    """A quotation of several sentences stays whole, or its tail would read as the checker's."""
    joined: list[str] = []
    for sentence in models.sentences(paragraph):
        if joined and joined[-1].count('"') % 2:
            joined[-1] += " " * (not sentence.startswith('" ') and sentence != '"') + sentence
        else:
            joined.append(sentence)
    return joined


def _divided(
    check: FactCheck, rating: Rating, sentences: list[str], models: Models
) -> tuple[list[str], list[str]]:
    """A conclusion that weighs both sides turns on a "but". NLI says which half is which."""
    turn = next((i for i, sentence in enumerate(sentences) if i and _TURNS.match(sentence)), None)
    if turn is None or rating is Rating.TRUE:
        return (sentences, []) if rating.confidence > 70 else ([], sentences)
    before, after = sentences[:turn], sentences[turn:]
    if rating in (Rating.FALSE, Rating.PANTS_FIRE):
        # What comes before the turn is a concession, and alone it would seem to back the claim.
        return [], sentences if len(" ".join(sentences)) <= QUOTED else after
    statement = gist(check.statement)
    odds = models.read([(_brief(half), statement) for half in (before, after)]).probabilities
    lean = odds[:, ENTAILS] - odds[:, CONTRADICTS]
    if lean.max() < -0.5:
        return [], sentences
    if lean.min() > 0.5:
        return sentences, []
    return (after, before) if lean[1] - lean[0] > 0.5 else (before, after)


def _brief(sentences: Sequence[str]) -> str:
    if not sentences:
        return ""
    text = sentences[0]
    if turn := _TURNS.match(text):
        text = text[turn.end() :][:1].upper() + text[turn.end() + 1 :]
    for sentence in sentences[1:]:
        # A short opening rarely makes the point, so the next sentence follows even if it is cut.
        if len(text) + len(sentence) >= QUOTED and len(text) > QUOTED // 4:
            break
        text += " " + sentence
    return _cut(text)


def _cut(text: str) -> str:
    return text if len(text) <= QUOTED else text[: QUOTED - 2].rsplit(" ", 1)[0] + " …"


def _headline(check: FactCheck, rating: Rating, side: int) -> str:
    """A headline often just repeats the claim, so it never stands without the rating."""
    rated = f"{check.publisher} rated it {rating.label}"
    if rating is Rating.HALF_TRUE and side == 0:
        return f"{rated}, so part of it holds."
    if check.title:
        return f"{rated}, under the headline “{_cut(plain(check.title))}”"
    wording = "paraphrased" if check.paraphrased else "as checked"
    return f"{rated}. The statement, {wording}: “{_cut(gist(check.statement))}”"
