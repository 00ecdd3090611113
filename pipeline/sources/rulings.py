"""Fact-checkers' labels, mapped onto the six ratings."""

import re
import unicodedata

from pipeline.types import Rating

# Whole findings only: "Not true" and "True, but misleading" both contain "true". Labels such as
# "Missing context", "Satire" and "Unproven" do not say how true a statement is, so they are absent.
_LABELS = {
    Rating.TRUE: "true, correct, accurate, correct attribution, geppetto checkmark, "
    "the geppetto checkmark",
    Rating.MOSTLY_TRUE: "mostly true, mostly correct, mostly accurate, largely true, "
    "one pinocchio, 1 pinocchio",
    Rating.HALF_TRUE: "half true, mixture, mixed, partly true, partially true, partly false, "
    "partially false, two pinocchios, 2 pinocchios",
    Rating.MOSTLY_FALSE: "mostly false, barely true, largely false, three pinocchios, 3 pinocchios",
    Rating.FALSE: "false, fake, incorrect, wrong, not true, untrue, hoax, scam, fabricated, "
    "altered, altered photo, altered image, altered video, miscaptioned, misattributed, "
    "incorrect attribution, inaccurate, fake news, hoax alert, ai generated, four pinocchios, "
    "4 pinocchios, bottomless pinocchio",
    Rating.PANTS_FIRE: "pants fire, pants on fire",
}
# Spanish, Portuguese, French and German, by the same rule: no "Engañoso" and no "Unbelegt".
_TRANSLATED = {
    Rating.TRUE: "verdadero, cierto, verdadeiro, certo, vrai, richtig, wahr",
    Rating.MOSTLY_TRUE: "mayormente verdadero, mayormente cierto, praticamente certo, plutôt vrai, "
    "größtenteils richtig, überwiegend richtig",
    Rating.HALF_TRUE: "verdad a medias, parcialmente verdadero, parcialmente falso, "
    "parcialmente verdadeiro, partiellement vrai, partiellement faux, en partie vrai, "
    "en partie faux, teilweise richtig, teilweise falsch",
    Rating.MOSTLY_FALSE: "mayormente falso, plutôt faux, größtenteils falsch, überwiegend falsch",
    Rating.FALSE: "falso, es falso, bulo, é falso, errado, faux, c'est faux, infox, falsch, "
    "frei erfunden",
    Rating.PANTS_FIRE: "pimenta na língua",
}
FLIPS = ("no-flip", "half-flip", "full-flop")
"""PolitiFact's ratings of consistency, which say nothing about truth."""
_SUBJECT = re.compile(r"^(?:this|that|these|the)(?: claims?)? (?:is|are) ", re.IGNORECASE)
_FINDING_ENDS = re.compile(r"[.!:] ")
_QUALIFIED = re.compile(r"\b(?:but|however|although|though|false|misleading)\b", re.IGNORECASE)


def _letters(label: str) -> str:
    # A question mark is kept: "True?" is not a ruling.
    return re.sub(r"[^\w?]|_", "", unicodedata.normalize("NFKD", label).casefold())


def _by_letters(labels: dict[Rating, str]) -> dict[str, Rating]:
    return {_letters(name): r for r, names in labels.items() for name in names.split(",")}


_RATINGS = _by_letters(_LABELS) | _by_letters(_TRANSLATED)
# "Richtig: …" as often opens a correction, and a "pero" after "Verdadero." would go unheeded.
_OPENINGS = _by_letters(_LABELS) | _by_letters({Rating.FALSE: _TRANSLATED[Rating.FALSE]})
_FLIPS = {_letters(flip): flip for flip in FLIPS}


def parse_ruling(label: str) -> Rating | None:
    """The rating that a label means, in any case or punctuation; None for flips and unknowns.

    A label may go on to explain itself, as Full Fact's do: "False. The video is from 2019."
    """
    if whole := _RATINGS.get(_letters(label)):
        return whole
    finding, *reasons = _FINDING_ENDS.split(" ".join(label.split()), maxsplit=1)
    rating = _OPENINGS.get(_letters(_SUBJECT.sub("", finding)))
    return None if rating is Rating.TRUE and any(map(_QUALIFIED.search, reasons)) else rating


def ruling_name(label: str) -> str:
    """The standard name of the rating or flip that a label means, else the label."""
    rating = parse_ruling(label)
    return rating.value if rating else _FLIPS.get(_letters(label), " ".join(label.split()))


def own_words(label: str) -> str:
    """What `FactCheck.label` holds: a label that means a rating, unless it is that one's name."""
    rating = parse_ruling(label)
    # PolitiFact renamed Barely True, and its data still has the old slug.
    if not rating or label == "barely-true":
        return ""
    named = _letters(label) in (_letters(rating), _letters(rating.label))
    return "" if named else " ".join(label.split())
