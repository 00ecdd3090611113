"""What each sentence claims, and which neighbours belong to the same rated statement."""

from collections.abc import Sequence
from dataclasses import dataclass

from pipeline.claims.article import has_verb, lifted
from pipeline.claims.cleaning import clean_lines
from pipeline.claims.framing import is_rejoinder
from pipeline.claims.lexicon import load_lexicon
from pipeline.claims.references import resolved
from pipeline.claims.sentences import sentences_of
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, assess
from pipeline.exfake.statements import words
from pipeline.limits import CLAIM_CHARS
from pipeline.models import Models
from pipeline.text.words import content_words
from pipeline.transcripts.types import Utterance

BEFORE = 3
"""The sentences before a claim in which its "he" or "she" is sought."""
_PERSONAL = ("he", "she", "his", "her", "him")
_REACH = 3
_SHARED = 0.5


@dataclass(frozen=True, slots=True)
class Candidate:
    text: str
    """As it is checked."""
    worth: float = 0.0
    """How much it is worth a search. Zero for talk, which only a ruling can show to be a claim."""
    endorsed: bool = True
    missing: str | None = None
    """A pronoun that nothing explains."""


def candidate(
    said: Utterance, before: Sequence[Utterance], after: Sequence[Utterance], models: Models
) -> Candidate:
    """No sentence is dropped here, however little it looks like a claim."""
    lexicon = load_lexicon(models.weights)
    found = sentences_of(said.text, clean_lines(said.text), lexicon, models)
    if said.partial or not found:
        return Candidate(said.text[:CLAIM_CHARS])
    text = lifted(" ".join(sentence.text for sentence in found))
    rejected = any(u.turn == said.turn and is_rejoinder(u.text) for u in after[:1])
    endorsed = all(sentence.endorsed for sentence in found) and not rejected
    if said.text.rstrip("\"') ").endswith("?"):
        return Candidate(text, endorsed=False)
    claim = resolved(text, [], lexicon, models)
    # In a speech "it" and "they" can be anything, and a wrong guess puts words in someone's mouth.
    if claim.missing in _PERSONAL:
        claim = resolved(text, [u.text for u in before], lexicon, models)
    scores = assess([claim.text], models)
    fit = has_verb(text) and scores.checkable[0] >= CHECKABLE and scores.worth[0] >= WORTH_CHECKING
    worth = float(scores.worth[0]) if fit else 0.0
    return Candidate(claim.text[:CLAIM_CHARS], worth, endorsed, claim.missing)


def stretches(said: Sequence[Utterance], nearest: Sequence[Sequence[str]]) -> list[range]:
    """Runs of sentences that may say one rated statement. `nearest` has those near to each."""
    found = (_stretch(said, n, statement) for n, near in enumerate(nearest) for statement in near)
    return [span for span in dict.fromkeys(found) if len(span) > 1]


def _stretch(said: Sequence[Utterance], index: int, statement: str) -> range:
    """The sentence at `index`, and the neighbours in its turn that say the rest of `statement`."""
    wanted, own = content_words(statement), content_words(said[index].text)
    if len(wanted & own) < 2:
        return range(index, index + 1)
    wanted, ends = wanted - own, []
    for step in (-1, 1):
        end = index
        while abs(end - index) < _REACH and 0 <= end + step < len(said):
            neighbour = said[end + step]
            added = content_words(neighbour.text)
            belongs = len(added & content_words(statement)) >= _SHARED * len(added)
            adds = added & wanted and (belongs or neighbour.partial)
            first, last = sorted((index, end + step))
            if neighbour.turn != said[index].turn:
                break
            if not (adds or _quotes(said[first : last + 1], statement)):
                break
            wanted, end = wanted - added, end + step
        ends.append(end)
    return range(ends[0], ends[1] + 1)


def _quotes(run: Sequence[Utterance], statement: str) -> bool:
    """Whether these sentences are a part of the statement, word for word."""
    part, whole = (" ".join(words(t)) for t in (" ".join(u.text for u in run), statement))
    return f" {part} " in f" {whole} "
