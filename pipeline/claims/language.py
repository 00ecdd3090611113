"""Whether a text is in another language than English."""

from functools import cache

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from pipeline.claims.lexicon import WORD, Lexicon, in_dictionary, load_lexicon, word_set
from pipeline.models import Models

FOREIGN = (
    "No estimate was made: in other languages than English I only look for published fact-checks. "
    "Send a translation to have the evidence weighed."
)
_SAMPLE = 1_000
_ENGLISH_SHARE = 0.7
_ODDS = 100
_SLANG = word_set("lol lmao omg ngl fr tbh idk imo btw smh rn af bro bruh gonna finna ur pls ok gg")
_LAST_LATIN = "\u024f"


def in_another_language(text: str, models: Models) -> bool:
    return is_foreign(text, load_lexicon(models.weights))


def is_foreign(text: str, lexicon: Lexicon) -> bool:
    """An identifier misreads short English, so it is asked only where the dictionary fails too."""
    text = text[:_SAMPLE]
    if in_other_script(text):
        return True
    words = [word for word in WORD.findall(text) if len(word) > 1 and word[0].isalpha()]
    # Names belong to no language.
    telling = [word for word in words if word.islower()]
    if len(telling) < 2 and (text.isupper() or text.istitle()):
        telling = [word.lower() for word in words]
    strange = sum(not _is_english(word, lexicon) for word in telling)
    if strange < 2 or strange <= (1 - _ENGLISH_SHARE) * len(telling):
        return False
    ranking = _identifier().rank(text.lower() if text.isupper() else text)
    return bool(ranking[0][1] > _ODDS * dict(ranking)["en"])


def in_other_script(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(letter > _LAST_LATIN for letter in letters) > 0.5 * len(letters)


def _is_english(word: str, lexicon: Lexicon) -> bool:
    # The lexicon's shortest entries ("LA", "de") are other languages' commonest words.
    return in_dictionary(word) or word in _SLANG or (len(word) > 3 and word in lexicon.spellings)


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
