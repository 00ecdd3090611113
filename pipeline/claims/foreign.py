"""The one claim of a short text in Spanish, French, German or Portuguese."""

import re

from pipeline.claims.capitals import capitalised
from pipeline.claims.language import weighed_language
from pipeline.claims.multilingual import foreign_chances
from pipeline.claims.sentences import split, stopped
from pipeline.models import Models
from pipeline.text.languages import Language

_CHECKABLE = 0.6
_LEAD = r"(?:[\w ]{1,25}, |\w{1,12} (?=¿))?"
"""A few words before an opener. They stay, since "en Chile," is part of the claim."""


def claim_in(lines: list[str], language: Language, models: Models) -> str | None:
    """From the first sentence that claims something to the last, since no pronoun is resolved."""
    written = (sentence for line in lines for sentence in split(line, models))
    found = [(_unframed(sentence, language), sentence) for sentence in written]
    found = [(said, was) for said, was in found if not _asks_in_denial(said, language)]
    sentences = [said for said, _ in found]
    # An opener is itself a sign that a claim follows.
    least = [_CHECKABLE if said == was else _CHECKABLE / 2 for said, was in found]
    claiming = (foreign_chances("checkable", sentences, models)[:, 0] >= least).nonzero()[0]
    if not claiming.size:
        return None
    kept = sentences[claiming[0] : claiming[-1] + 1]
    claim = " ".join(stopped(re.sub("[¿¡]", "", sentence)) for sentence in kept)
    # Every later step tells the language from the claim alone, and "Messi murió" shows too little.
    for wording in (capitalised(claim), f"{language.affirmation} {claim}"):
        if weighed_language(wording) is language:
            return wording
    return capitalised(claim)


def _unframed(sentence: str, language: Language) -> str:
    """Without "they say that", and then without a short retort: "but it's a lie"."""
    opener = re.match(rf"[¿¡]?({_LEAD})¿?(?:{language.openers})(?: |(?<='))", sentence, re.I)
    if not opener:
        return sentence
    said = re.sub(rf",? {language.but}(?: \S+){{1,4}}$", "", sentence[opener.end() :])
    return stopped(opener[1] + f"{language.affirmation} " * language.verb_last + said)


def _asks_in_denial(sentence: str, language: Language) -> bool:
    """ "Didn't he sign it?" would be judged as a denial. A closing "no?" only asks for assent."""
    negated = re.search(rf"\b(?:{language.negation})\b\W+\w", sentence, re.I)
    return bool(negated) and sentence.endswith("?")
