"""The claims in a message, a thread or an article."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pipeline.claims import lexicon as lexicons
from pipeline.claims.capitals import capitalised, recased
from pipeline.claims.cleaning import clean_lines
from pipeline.claims.framing import has_debunking_tag, is_rejoinder, unframed, unquoted
from pipeline.claims.language import is_foreign
from pipeline.claims.lexicon import Lexicon
from pipeline.claims.questions import as_statement, is_open_question
from pipeline.claims.references import Resolved, leans_back, resolved
from pipeline.claims.types import Found, FoundClaim
from pipeline.claims.worthiness import CHECKABLE, WORTH_CHECKING, worthiness
from pipeline.defense.wording import content_words, negations, numbers
from pipeline.limits import CLAIM_CHARS, TEXT_CHARS, Refused, require_within
from pipeline.models import Models
from pipeline.types import Verdict

MOST_CLAIMS = 3
_STATEMENT_CHARS, _STATEMENT_SENTENCES = 500, 6
"""Up to this size a text is a statement that someone asks about, not a text to pick from."""
_MOST_SCORED = 48
_SAME_TOPIC, _SAME_CLAIM = 0.3, 0.8
_ARTICLE_WORDS = 6
_CONTINUES = re.compile(
    r"(?:But|And|Yet|So|Now|Then|Instead|However|Not|None|Only|Just|Even|Because|Which|That|This|"
    r"These|Those|There|Here|We|Our|I|You|In fact|Today|Under|(?:Last|This|Next) \w+)\b"
)

FOREIGN = "I can only check claims written in English. Send a translation and I will check that."
NO_CLAIM = "I found no claim to check: that reads as an opinion or as conversation."
OPEN_QUESTION = "I check claims and cannot answer open questions. Put it as a statement."
UNRESOLVED = 'Who or what is meant by "{}"? Send the claim again with the name in it.'


@dataclass(frozen=True, slots=True)
class _Sentence:
    text: str
    line: int
    endorsed: bool = True
    open_question: bool = False
    worth: float = 0.0


def find_claims(text: str, context: str, models: Models) -> Found:
    """`context` is what the text replies to, or an article's title. It explains pronouns."""
    require_within(len(text), TEXT_CHARS, "That text")
    lexicon = lexicons.load(models.weights)
    lines = clean_lines(text)
    if is_foreign(" ".join(lines), lexicon):
        return Found((), "", FOREIGN, Verdict.UNVERIFIED)
    sentences = _sentences(lines, lexicon, models)
    if has_debunking_tag(text):
        sentences = [replace(sentence, endorsed=False) for sentence in sentences]
    if not sentences and context.strip():
        # "Is this true?" asks about the message above, which is someone else's.
        found = find_claims(context[:TEXT_CHARS], "", models)
        return replace(found, claims=tuple(FoundClaim(c.text, False) for c in found.claims))

    cleaned = " ".join(sentence.text for sentence in sentences)
    before = _sentences(clean_lines(context[:CLAIM_CHARS]), lexicon, models)
    if len(sentences) == 1:
        require_within(len(cleaned), CLAIM_CHARS, "That claim")
    if len(sentences) == 1 or (
        len(cleaned) <= _STATEMENT_CHARS and len(sentences) <= _STATEMENT_SENTENCES
    ):
        claims, missing = _statement(sentences, before, lexicon, models)
    else:
        claims, missing = _picked(sentences, before, lexicon, models), None
    cleaned = cleaned[:CLAIM_CHARS]
    if claims:
        return Found(tuple(claims[:MOST_CLAIMS]), cleaned)
    if missing:
        return Found((), cleaned, UNRESOLVED.format(missing), Verdict.UNVERIFIED)
    asked = any(sentence.open_question for sentence in sentences)
    return Found((), cleaned, OPEN_QUESTION if asked else NO_CLAIM)


def _sentences(lines: Sequence[str], lexicon: Lexicon, models: Models) -> list[_Sentence]:
    """Each sentence as a plain statement, with how the writer holds it."""
    found: list[_Sentence] = []
    doubt_next = False
    for number, line in enumerate(lines):
        for written in _split(unquoted(line), models):
            framed = unframed(written)
            if not framed.text or is_rejoinder(framed.text):
                if found and (framed.text or framed.doubted):
                    found[-1] = replace(found[-1], endorsed=False)
                doubt_next = not found
                continue
            text = recased(framed.text, lexicon)
            statement = as_statement(text, lexicon)
            asks = statement is not None or text.endswith("?")
            is_open = statement is None and is_open_question(text)
            if not is_open and (asks or text != written or text[0].islower()):
                text = capitalised(_stopped(statement or text))
            endorsed = not (framed.doubted or asks or doubt_next)
            found.append(_Sentence(text, number, endorsed, is_open))
            doubt_next = False
    return found


def _split(line: str, models: Models) -> list[str]:
    """Sentences, with each quotation mark on the side where it was written."""
    sentences: list[str] = []
    start = 0
    for piece in models.sentences(line):
        end = line.index(piece, start) + len(piece)
        if piece.endswith((' "', " '", " (")) and line[end : end + 1].strip():
            end -= 1
        sentence, start = line[start:end].strip(), end
        last = sentences[-1] if sentences else ""
        quoting = last.count('"') % 2 and '"' in line[end - len(sentence) : end + 200]
        if len(last) + len(sentence) < _STATEMENT_CHARS and (quoting or _is_cut_short(last)):
            sentences[-1] += " " + sentence
        elif sentence:
            sentences.append(sentence)
    return sentences


def _is_cut_short(sentence: str) -> bool:
    return bool(
        re.search(
            r"\b(?:Lt|Sgt|Col|Capt|Gen|Sens|Reps|Sec|Pres|Atty|Sr|Ft|approx|vs?)\.$", sentence[-9:]
        )
    )


def _stopped(text: str) -> str:
    text = text.rstrip("?!,;: ")
    return text if text.rstrip("\"')").endswith((".", "!", "?")) else f"{text}."


def _scored(sentences: Sequence[_Sentence], models: Models) -> list[_Sentence]:
    scores = worthiness([sentence.text for sentence in sentences], models).tolist()
    return [
        replace(sentence, worth=0.0 if sentence.open_question else score)
        for sentence, score in zip(sentences, scores, strict=True)
    ]


def _statement(
    sentences: Sequence[_Sentence], before: Sequence[_Sentence], lexicon: Lexicon, models: Models
) -> tuple[list[FoundClaim], str | None]:
    """A short text stays whole, less the talk around it, unless its sentences are independent."""
    scored = _scored(sentences, models)
    kept = [i for i, s in enumerate(scored) if s.worth >= CHECKABLE or _qualifies(s, scored[:i])]
    groups: list[list[int]] = []
    for index in kept:
        if groups and not _independent(scored[groups[-1][-1]], scored[index], models):
            groups[-1].append(index)
        else:
            groups.append([index])
    stated = [index for index, sentence in enumerate(scored) if not sentence.open_question]
    if not groups and stated:
        groups = [stated]

    claims, missing = [], None
    for group in groups:
        parts = [scored[index] for index in group]
        whole = " ".join([*(_stopped(part.text) for part in parts[:-1]), parts[-1].text])
        earlier = [sentence.text for sentence in [*before, *scored[: group[0]]]]
        claim = _resolved(whole, earlier, lexicon, models)
        worth = max(*(part.worth for part in parts), worthiness([claim.text], models)[0])
        if worth >= CHECKABLE and claim.missing:
            missing = missing or claim.missing
        elif worth >= CHECKABLE:
            claims.append(FoundClaim(claim.text, all(part.endorsed for part in parts)))
    return claims, missing


def _qualifies(sentence: _Sentence, earlier: Sequence[_Sentence]) -> bool:
    """Whether a sentence that is no claim alone gives the one before it a figure or a denial."""
    follows = bool(earlier) and earlier[-1].worth >= CHECKABLE and earlier[-1].endorsed
    personal = re.search(r"\b(?:I|[Yy]ou)\b", sentence.text)
    return follows and not personal and bool(numbers(sentence.text) or negations(sentence.text))


def _independent(first: _Sentence, second: _Sentence, models: Models) -> bool:
    if first.endorsed != second.endorsed:
        return True
    if min(first.worth, second.worth) < WORTH_CHECKING:
        return False
    if leans_back(second.text) or _CONTINUES.match(second.text):
        return False
    if min(len(content_words(sentence.text)) for sentence in (first, second)) < 2:
        return False
    one, other = models.embed([first.text, second.text])
    shared = content_words(first.text) & content_words(second.text)
    # One shared word is usually the place or the person, about whom two things are claimed.
    return first.line != second.line or float(one @ other) < _SAME_TOPIC or len(shared) == 1


def _picked(
    sentences: Sequence[_Sentence], before: Sequence[_Sentence], lexicon: Lexicon, models: Models
) -> list[FoundClaim]:
    """The sentences of a long text that are worth checking, early, on its topic and distinct."""
    usable = [i for i, sentence in enumerate(sentences) if _stands_alone(sentence.text)]
    half = _MOST_SCORED // 2
    later = sorted(usable[half:], key=lambda i: -min(len(numbers(sentences[i].text)), 2))
    places = usable[:half] + later[:half]
    candidates = _scored([sentences[index] for index in places], models)
    if not candidates:
        if all(len(sentence.text) > CLAIM_CHARS for sentence in sentences):
            raise Refused(f"That text has no sentence within {CLAIM_CHARS:,} characters.")
        return []
    vectors = models.embed([candidate.text for candidate in candidates])
    topic = vectors[:8].mean(axis=0)
    if before:
        topic = (topic + models.embed([before[0].text])[0]) / 2
    ranks = [
        candidate.worth * (0.3 + float(vector @ topic)) * (0.5 + 0.5 / (1 + order / 4))
        for order, (candidate, vector) in enumerate(zip(candidates, vectors, strict=True))
    ]
    claims: list[FoundClaim] = []
    chosen = []
    if len(before) == 1 and _is_headline(
        before[0], vectors @ models.embed([before[0].text])[0], models
    ):
        claims.append(FoundClaim(before[0].text, before[0].endorsed))
        chosen.append(models.embed([before[0].text])[0])
    for index in sorted(range(len(candidates)), key=lambda i: -ranks[i]):
        candidate, place = candidates[index], places[index]
        repeats = any(float(vectors[index] @ other) > _SAME_CLAIM for other in chosen)
        if len(claims) == MOST_CLAIMS or candidate.worth < WORTH_CHECKING or repeats:
            continue
        earlier = [sentence.text for sentence in [*before, *sentences[max(place - 3, 0) : place]]]
        claim = _resolved(candidate.text, earlier, lexicon, models)
        if not claim.missing:
            claims.append(FoundClaim(claim.text, candidate.endorsed))
            chosen.append(vectors[index])
    return claims


def _is_headline(title: _Sentence, likeness: Sequence[float], models: Models) -> bool:
    """Whether the context is itself a claim that the text goes on to make."""
    if len(title.text.split()) < 4 or leans_back(title.text) or max(likeness) < 0.5:
        return False
    return _scored([title], models)[0].worth >= WORTH_CHECKING


def _stands_alone(text: str) -> bool:
    return len(text) <= CLAIM_CHARS and len(text.split()) >= 3


def _resolved(text: str, earlier: Sequence[str], lexicon: Lexicon, models: Models) -> Resolved:
    claim = resolved(text, earlier, lexicon, models)
    return replace(claim, text=capitalised(claim.text))
