"""The one claim of a short text in Spanish, French, German or Portuguese."""

import re

from pipeline.claims.capitals import capitalised
from pipeline.claims.multilingual import foreign_chances
from pipeline.claims.sentences import split, stopped
from pipeline.models import Models
from pipeline.text.languages import Language

_CHECKABLE = 0.6
_ADDRESS = r"(?:\w{1,12}(?: \w{1,12})?, |\w{1,12} (?=¿))?"
"""A word or two before an opener: "oye, ¿es verdad que"."""


def claim_in(lines: list[str], language: Language, models: Models) -> str | None:
    """From the first sentence that claims something to the last, since no pronoun is resolved."""
    sentences = [_unframed(s, language) for line in lines for s in split(line, models)]
    sentences = [sentence for sentence in sentences if any(map(str.isalnum, sentence))]
    claiming = (foreign_chances("checkable", sentences, models)[:, 0] >= _CHECKABLE).nonzero()[0]
    if not claiming.size:
        return None
    kept = sentences[claiming[0] : claiming[-1] + 1]
    return " ".join(capitalised(stopped(re.sub("[¿¡]", "", sentence))) for sentence in kept)


def _unframed(sentence: str, language: Language) -> str:
    opener = re.match(rf"[¿¡]?{_ADDRESS}¿?(?:{language.openers})(?: |(?<='))", sentence, re.I)
    return stopped(sentence[opener.end() :]) if opener else sentence
