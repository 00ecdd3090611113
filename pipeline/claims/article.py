"""The few sentences of an article or a long message that are most worth checking."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from pipeline.claims.lexicon import Lexicon
from pipeline.claims.references import resolved
from pipeline.claims.sentences import Sentence
from pipeline.claims.types import FoundClaim
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, assess
from pipeline.defense.wording import names, numbers
from pipeline.limits import CLAIM_CHARS
from pipeline.models import Models
from pipeline.models.memo import Floats

_OPENING, _LATER = 24, 24
"""How many sentences reach the model: the first, and those of the rest with figures and names."""
_SAME_CLAIM = 0.75
_HEADLINE_BORNE_OUT = 0.5
_SITE_NAME = re.compile(r" (?:[-–—]|\|) (?:[^ |]+ ?){1,4}$")
_DEPENDENT = re.compile(r"(?:(?:But|And) )?(?:[Tt]h(?:at|is|ese|ose)|Such|Which|I|We|You|My|Our)\b")


def picked(
    sentences: Sequence[Sentence], before: Sequence[Sentence], lexicon: Lexicon, models: Models
) -> Iterator[FoundClaim]:
    """Best first: worth checking, early, on the text's topic, and not a repeat of another."""
    places = _shortlist(sentences)
    if not places:
        return
    texts = [sentences[place].text for place in places]
    vectors, scores = models.embed(texts), assess(texts, models)
    topic = vectors[:8].mean(axis=0)
    chosen: list[Floats] = []
    if len(before) == 1:
        title = _SITE_NAME.sub("", before[0].text)
        about = models.embed([title])[0]
        if (vectors @ about).max() >= _HEADLINE_BORNE_OUT:
            topic = (topic + about) / 2
            if _is_claim(title, lexicon, models) and not before[0].open_question:
                chosen.append(about)
                yield FoundClaim(title, before[0].endorsed)

    early = 1 + 1 / (1 + np.arange(len(texts)) / 4)
    whole = np.array([0.5 if _DEPENDENT.match(text) else 1.0 for text in texts])
    ranks = scores.worth * (0.3 + (vectors @ topic).clip(0)) * early * whole
    for index in np.argsort(-ranks).tolist():
        worthless = scores.worth[index] < WORTH_CHECKING or scores.checkable[index] < CHECKABLE
        if worthless or any(vectors[index] @ other > _SAME_CLAIM for other in chosen):
            continue
        place = places[index]
        earlier = [sentence.text for sentence in sentences[max(place - 3, 0) : place] or before]
        claim = resolved(texts[index], earlier, lexicon, models)
        if not claim.missing:
            chosen.append(vectors[index])
            yield FoundClaim(claim.text, sentences[place].endorsed)


def _shortlist(sentences: Sequence[Sentence]) -> list[int]:
    first_places: dict[str, int] = {}
    for place, sentence in enumerate(sentences):
        fits = len(sentence.text) <= CLAIM_CHARS and sentence.text.count(" ") >= 2
        if fits and not sentence.open_question:
            first_places.setdefault(sentence.text, place)
    places = list(first_places.values())

    def detail(place: int) -> int:
        text = sentences[place].text
        return min(len(numbers(text)), 2) + bool(names(text))

    return places[:_OPENING] + sorted(places[_OPENING:], key=detail, reverse=True)[:_LATER]


def _is_claim(title: str, lexicon: Lexicon, models: Models) -> bool:
    if title.count(" ") < 3 or resolved(title, (), lexicon, models).missing:
        return False
    return bool(assess([title], models).worth[0] >= WORTH_CHECKING)
