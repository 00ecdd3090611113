"""Whether a text is in another language than English."""

from pipeline.claims.lexicon import WORD, Lexicon, in_dictionary, load_lexicon, word_set
from pipeline.models import WEIGHTS, Models
from pipeline.text.languages import WEIGHED, Language, identified

FOREIGN = (
    "No estimate was made: I weigh evidence in English, Spanish, French, German and Portuguese. "
    "In other languages I only look for published fact-checks, so send a translation."
)
_SAMPLE = 1_000
_ENGLISH_SHARE = 0.7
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
    if strange <= (1 - _ENGLISH_SHARE) * len(telling):
        return False
    language = identified(text)
    return language in WEIGHED or (strange > 1 and language != "en")


def weighed_language(text: str) -> Language | None:
    """Its language, if that is one of the others in which evidence is weighed."""
    return WEIGHED.get(identified(text)) if is_foreign(text, load_lexicon(WEIGHTS)) else None


def in_other_script(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(letter > _LAST_LATIN for letter in letters) > 0.5 * len(letters)


def _is_english(word: str, lexicon: Lexicon) -> bool:
    # The lexicon's shortest entries ("LA", "de") are other languages' commonest words.
    return in_dictionary(word) or word in _SLANG or (len(word) > 3 and word in lexicon.spellings)
