"""The claims in a message, a thread or an article."""

from dataclasses import replace
from itertools import islice

from pipeline.claims.article import picked
from pipeline.claims.cleaning import clean_lines, leading_name
from pipeline.claims.foreign import claim_in
from pipeline.claims.framing import unquoted
from pipeline.claims.language import FOREIGN, is_foreign, weighed_language
from pipeline.claims.lexicon import load_lexicon
from pipeline.claims.sentences import sentences_of
from pipeline.claims.statement import stated
from pipeline.claims.types import Found, FoundClaim
from pipeline.limits import CLAIM_CHARS, TEXT_CHARS, require_within
from pipeline.models import Models
from pipeline.types import Verdict

MOST_CLAIMS = 3
_STATEMENT_CHARS, _STATEMENT_SENTENCES = 500, 8
"""Up to this size a text is a statement that someone asks about, not a text to pick from."""

NO_CLAIM = "I found no claim to check: that reads as an opinion or as conversation."
OPEN_QUESTION = "I check claims and cannot answer open questions. Put it as a statement."
ONE_AT_A_TIME = "No estimate was made: I pick claims out of long texts only in English. Send one."
AS_A_STATEMENT = "I found no claim to check. If that asks about one, put it as a statement."
UNRESOLVED = 'Who or what is meant by "{}"? Send the claim again with the name in it.'


def find_claims(text: str, context: str, models: Models) -> Found:
    """`context` is what the text replies to, and explains its pronouns. Raises `Refused`."""
    return _find(text, context, False, models)


def find_page_claims(text: str, title: str, models: Models) -> Found:
    """As `find_claims`, but the title is the writer's own, and is often the main claim."""
    return _find(text, title, True, models)


def _find(text: str, context: str, titled: bool, models: Models) -> Found:
    require_within(len(text), TEXT_CHARS, "That text")
    lexicon = load_lexicon(models.weights)
    lines = clean_lines(text)
    if is_foreign(" ".join(lines), lexicon):
        return _find_foreign(text, context, titled, models)
    sentences = sentences_of(text, lines, lexicon, models)
    if not sentences and context.strip():
        # "Is this true?" asks about the message above, which is someone else's.
        return _asked_about(context, models)
    if not sentences:
        return Found((), "", NO_CLAIM)
    require_within(min(len(sentence.text) for sentence in sentences), CLAIM_CHARS, "That claim")

    context = context[:CLAIM_CHARS]
    before = sentences_of(context, clean_lines(context), lexicon, models)
    cleaned = " ".join(sentence.text for sentence in sentences)
    short = len(cleaned) <= _STATEMENT_CHARS and len(sentences) <= _STATEMENT_SENTENCES
    missing = None
    if short or len(sentences) == 1:
        quotation = len(lines) == 1 and (unquoted(lines[0]) != lines[0] or cleaned[:5] == "Says ")
        claims, missing = stated(sentences, before, quotation, lexicon, models)
    else:
        claims = list(islice(picked(sentences, before, titled, lexicon, models), MOST_CLAIMS))

    # Only a fact-check can show that "@netflix" in "@netflix Friends is leaving" is not a greeting.
    if (name := leading_name(text)).lower() not in cleaned.lower():
        cleaned = f"{name} {cleaned}"
    cleaned = cleaned[:CLAIM_CHARS]
    if claims:
        return Found(tuple(claims[:MOST_CLAIMS]), cleaned)
    if missing:
        return Found((), cleaned, UNRESOLVED.format(missing), Verdict.UNVERIFIED)
    asked = any(sentence.open_question for sentence in sentences)
    return Found((), cleaned, OPEN_QUESTION if asked else NO_CLAIM)


def _find_foreign(message: str, context: str, titled: bool, models: Models) -> Found:
    """Hearsay and debunks are told from assertions only in English, so no claim is endorsed."""
    lines = clean_lines(message, foreign=True)
    text = " ".join(lines)
    found = Found((), text[:CLAIM_CHARS], FOREIGN, Verdict.UNVERIFIED, foreign=True)
    if not (language := weighed_language(text)):
        return found
    if len(text) > _STATEMENT_CHARS:
        headline = clean_lines(context[:_STATEMENT_CHARS], foreign=True) if titled else []
        claim = claim_in(headline, language, models)
        found = replace(found, note=ONE_AT_A_TIME)
    else:
        claim = claim_in(lines, language, models)
        found = replace(
            found, note=AS_A_STATEMENT if "?" in text else NO_CLAIM, verdict=Verdict.NO_CLAIM
        )
        if not claim and "?" in text and context.strip():
            return _asked_about(context, models)
    return Found((FoundClaim(claim, False),), found.cleaned, foreign=True) if claim else found


def _asked_about(context: str, models: Models) -> Found:
    found = find_claims(context, "", models)
    return replace(found, claims=tuple(FoundClaim(claim.text, False) for claim in found.claims))
