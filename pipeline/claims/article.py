"""The few sentences of an article or a long message that are most worth checking."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from pipeline.claims.capitals import capitalised
from pipeline.claims.framing import unquoted
from pipeline.claims.lexicon import AUXILIARIES, WORD, Lexicon, verb_forms
from pipeline.claims.references import resolved
from pipeline.claims.sentences import Sentence
from pipeline.claims.types import FoundClaim
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, assess
from pipeline.limits import CLAIM_CHARS
from pipeline.models import Models
from pipeline.models.memo import Floats
from pipeline.text.quantities import numbers
from pipeline.text.words import names

_OPENING, _LATER = 24, 24
"""How many sentences reach the model: the first, and those of the rest with figures and names."""
_SAME_CLAIM = 0.75
_HEADLINE_BORNE_OUT = 0.5
_USUAL_CHARS = 200
_SITE_NAME = re.compile(r" [-–—|] (?:[^ |]+ ){0,3}[^ |]+$")
_EXPLAINER = re.compile(r"(?:How|Why|What|When|Where|Who)\b")
_TRANSITION = re.compile(
    r"^(?:(?:And|But|Yet|So),? (?:then )?|(?:Now|However|Meanwhile|Also|Moreover|Indeed|Still|"
    r"In (?:addition|fact)|For (?:example|instance)|As an example), )"
)
_DEPENDENT = re.compile(r'^(?:Th(?:at|is|ese|ose)|Such|Which|I|We|My|Our|Here)\b|^"|\b[Yy]our?\b')


def picked(
    sentences: Sequence[Sentence],
    before: Sequence[Sentence],
    titled: bool,
    lexicon: Lexicon,
    models: Models,
) -> Iterator[FoundClaim]:
    """Best first: worth checking, early, on the text's topic, and not a repeat of another.

    Where the text is `titled`, `before` is its headline, which leads if it makes a claim.
    """
    places = _shortlist(sentences)
    if not places:
        return
    texts = [lifted(sentences[place].text) for place in places]
    vectors, scores = models.embed(texts), assess(texts, models)
    topic = vectors[:8].mean(axis=0)
    chosen: list[Floats] = []
    if titled and before:
        title = _SITE_NAME.sub("", before[0].text)
        about = models.embed([title])[0]
        if (vectors @ about).max() >= _HEADLINE_BORNE_OUT:
            topic = (topic + about) / 2
            if _is_claim(title, lexicon, models):
                chosen.append(about)
                yield FoundClaim(title, before[0].endorsed)

    early = 1 + 1 / (1 + np.arange(len(texts)) / 4)
    whole = np.array([0.5 if _DEPENDENT.search(text) else 1.0 for text in texts])
    brief = np.array([min(_USUAL_CHARS / (len(text) + 1), 1.0) ** 0.5 for text in texts])
    ranks = scores.worth * (0.3 + (vectors @ topic).clip(0)) * early * whole * brief
    for index in np.argsort(-ranks).tolist():
        worthless = scores.worth[index] < WORTH_CHECKING or scores.checkable[index] < CHECKABLE
        if worthless or any(vectors[index] @ other > _SAME_CLAIM for other in chosen):
            continue
        place = places[index]
        earlier = [sentence.text for sentence in [*before, *sentences[:place]][-3:]]
        claim = resolved(texts[index], earlier, lexicon, models)
        if not claim.missing:
            chosen.append(vectors[index])
            yield FoundClaim(claim.text, sentences[place].endorsed)


def lifted(text: str) -> str:
    """Without the transition, or the half of a pair of quotation marks, that tied it in place."""
    text = unquoted(text.replace('"', "") if text.count('"') == 1 else text)
    return capitalised(_TRANSITION.sub("", text))


def has_verb(text: str) -> bool:
    """Captions, bylines and buttons are told from sentences by having none."""
    words = WORD.findall(text)[1:]
    return len(words) >= 2 and any(w in AUXILIARIES or verb_forms(w) or "'" in w for w in words)


def _shortlist(sentences: Sequence[Sentence]) -> list[int]:
    first_places: dict[str, int] = {}
    for place, sentence in enumerate(sentences):
        fits = len(sentence.text) <= CLAIM_CHARS and has_verb(sentence.text)
        if fits and not sentence.open_question:
            first_places.setdefault(sentence.text, place)
    places = list(first_places.values())

    def detail(place: int) -> int:
        text = sentences[place].text
        return min(len(numbers(text)), 2) + bool(names(text))

    return places[:_OPENING] + sorted(places[_OPENING:], key=detail, reverse=True)[:_LATER]


def _is_claim(title: str, lexicon: Lexicon, models: Models) -> bool:
    if (
        title.count(" ") < 3
        or _EXPLAINER.match(title)
        or resolved(title, (), lexicon, models).missing
    ):
        return False
    return bool(assess([title], models).worth[0] >= WORTH_CHECKING)
