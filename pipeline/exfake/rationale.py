"""Why a rated statement got its ruling, briefly quoted from the fact-check itself."""

import re
from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from pipeline.exfake import labels
from pipeline.exfake.article import Article, article_of
from pipeline.exfake.statements import gist, unquoted, words
from pipeline.models import CONTRADICTS, ENTAILS, Models
from pipeline.models.memo import Floats
from pipeline.text.plain import plain
from pipeline.types import FactCheck, Line, Rating

QUOTED = 320
"""The most characters quoted for one side."""

_RATES = re.compile(
    r"\b(?:we|politifact)\b.{0,30}\b(?:rate|rule|give)\b|\b(?:rating|rates?)\b.{0,40}"
    r"(?-i:True|False)|(?-i:(?:Mostly|Half) (?:True|False)|Pants on Fire)",
    re.IGNORECASE,
)
_RESTATES = re.compile(
    r"\b(?:said|says?|claim(?:s|ed|ing)?|wrote|tweeted|stated|posted|according to)\b", re.I
)
_TURNS = re.compile(r"(?:But|Yet|(?:However|Still|That said|Nevertheless)(?=,)),? ")
_PARAGRAPHS = 12
"""Read of a conclusion, or of the end of an article that has none."""
_RANKED, _CLOSING, _NEAREST = 24, 3, 3
"""How many last sentences are reranked. NLI reads the closing ones and the nearest."""
_WEIGHED = 6
_BACKS = 0.8


def sides(check: FactCheck, rating: Rating, models: Models) -> tuple[list[Line], list[Line]]:
    """What is true and what is false in the rated statement."""
    texts = [_brief(side) for side in _findings(check, rating, models)]
    leading = {Rating.HALF_TRUE: (True, True)}.get(
        rating, (rating.confidence > 50, rating.confidence < 50)
    )
    for side, needed in enumerate(leading):
        if needed and not texts[side]:
            texts[side] = _without_finding(check, rating, side, models)
    for_it, against = (
        [Line(text, check.url, check.published, check.publisher)] if text else [] for text in texts
    )
    return for_it, against


def conclusion(check: FactCheck, models: Models) -> list[str]:
    """The article's summing-up, without its restating of the claim and of the rating."""
    return _summing_up(check, article_of(check.text or ""), models)


def _findings(check: FactCheck, rating: Rating, models: Models) -> tuple[list[str], list[str]]:
    article = article_of(check.text or "")
    if article.true or article.false:
        true, false = (_sentences(" ".join(s), models) for s in (article.true, article.false))
        return true, false
    if reasons := _summing_up(check, article, models):
        return _divided(check, rating, reasons, models)
    return _telling(check, rating, article, models)


def _summing_up(check: FactCheck, article: Article, models: Models) -> list[str]:
    for part in (article.ruling, article.summary):
        sentences = [s for paragraph in part[:_PARAGRAPHS] for s in _sentences(paragraph, models)]
        reasons = [
            sentence
            for place, sentence in enumerate(takewhile(lambda s: not _RATES.search(s), sentences))
            if _is_reason(sentence, check, opens=part is article.ruling and place == 0)
        ]
        if reasons:
            return reasons
    return []


def _is_reason(sentence: str, check: FactCheck, *, opens: bool = False) -> bool:
    """A conclusion `opens` by saying who claimed what."""
    stated, said = set(words(gist(check.statement))), set(words(sentence))
    repeats = len(stated & said) >= 0.6 * len(stated)
    restates = _RESTATES.search(sentence) and (opens or repeats)
    return len(sentence.split()) >= 3 and not restates and not (repeats and said <= stated)


def _telling(
    check: FactCheck, rating: Rating, article: Article, models: Models
) -> tuple[list[str], list[str]]:
    """A short check has no summing-up and may end on an aside, so NLI picks what backs it."""
    paragraphs = article.paragraphs
    if rated := [place for place, text in enumerate(paragraphs) if _RATES.search(text)]:
        paragraphs = paragraphs[: rated[-1] + 1]
    sentences = [s for text in paragraphs[-_PARAGRAPHS:] for s in _sentences(text, models)]
    reasons = [s for s in sentences if _is_reason(s, check) and not _RATES.search(s)][-_RANKED:]
    if not reasons:
        return [], []
    statement = gist(check.statement)
    relevance = models.rerank([(statement, reason) for reason in reasons])
    ranked = [reasons[place] for place in np.argsort(-relevance)]
    wanted = {*ranked[:_NEAREST], *reasons[-_CLOSING:]}
    tried = [reason for reason in ranked if reason in wanted]
    odds = models.read([(reason, statement) for reason in tried]).probabilities
    true, false = (
        [reason for reason, chance in zip(tried, odds[:, side], strict=True) if chance > _BACKS]
        for side in (ENTAILS, CONTRADICTS)
    )
    # Short of a true rating, what entails the statement is mostly the claimant being quoted.
    return (true[:1], []) if rating.confidence > 70 else ([], false[:1])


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
    if turn is None and rating is Rating.HALF_TRUE:
        return _extremes(check, sentences, models)
    if turn is None or rating is Rating.TRUE:
        return (sentences, []) if rating.confidence > 70 else ([], sentences)
    before, after = sentences[:turn], sentences[turn:]
    if rating in (Rating.FALSE, Rating.PANTS_FIRE):
        # What comes before the turn is a concession, and alone it would seem to back the claim.
        return [], sentences if len(" ".join(sentences)) <= QUOTED else after
    lean = _lean(check, [_brief(before), _brief(after)], models)
    if lean.min() > 0.5:
        return sentences, []
    if lean[1] - lean[0] > 0.5 and lean[1] > -0.5:
        return after, before
    if lean[0] >= -0.5:
        return before, after
    return _extremes(check, sentences, models) if rating is Rating.HALF_TRUE else ([], sentences)


def _extremes(
    check: FactCheck, sentences: list[str], models: Models
) -> tuple[list[str], list[str]]:
    """Where no turn divides a conclusion: the sentence most for the statement, and most against."""
    tried = sentences[:_WEIGHED]
    lean = _lean(check, tried, models)
    best, worst = int(lean.argmax()), int(lean.argmin())
    if best == worst or lean[best] < -0.5:
        return [], sentences
    return [tried[best]], [tried[worst]]


def _lean(check: FactCheck, texts: Sequence[str], models: Models) -> Floats:
    """From -1, where a text contradicts the statement, to 1, where it entails it."""
    odds = models.read([(text, gist(check.statement)) for text in texts]).probabilities
    return odds[:, ENTAILS] - odds[:, CONTRADICTS]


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
    if len(text) <= QUOTED:
        return text
    head = text[: QUOTED - 3].rsplit(" ", 1)[0]
    return head + " …" + '"' * (head.count('"') % 2)


def _without_finding(check: FactCheck, rating: Rating, side: int, models: Models) -> str:
    """Most headlines repeat the claim or ask it, so one is shown only where it denies the claim."""
    rated = labels.rated(check, "it")
    if rating is Rating.HALF_TRUE and side == 0:
        return f"{rated}, so part of it holds."
    title = unquoted(plain((check.title or "")[:QUOTED]))
    if side == 1 and title and not title.endswith("?"):
        odds = models.read([(title, gist(check.statement))]).probabilities
        if odds[0, CONTRADICTS] > _BACKS:
            return f"{rated}. Its headline: {title}"
    return f"{rated}. I have no finding to quote; the linked article gives the reasons."
