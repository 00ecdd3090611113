"""A cleaned message as plain statements, each with how its writer holds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.claims import questions
from pipeline.claims.capitals import capitalised, recased
from pipeline.claims.cleaning import leading_tag
from pipeline.claims.framing import debunks, is_rejoinder, unframed, unquoted
from pipeline.claims.language import in_other_script
from pipeline.claims.lexicon import Lexicon
from pipeline.claims.phrases import is_clause, is_sound
from pipeline.models import Models
from pipeline.text.languages import ends_in_ordinal

_LONGEST_JOINED = 400
_ABBREVIATION = re.compile(
    r"\b(?:Lt|Sgt|Col|Capt|Gen|Sens|Reps|Govs|Sec|Pres|Atty|Rev|Sr|Ft|No|approx|vs?|[A-Z]|"
    r"a\.k\.a|e\.g|i\.e)\.$"
)
_STOPS = (".", "!", "?")


@dataclass(frozen=True, slots=True)
class Sentence:
    text: str
    line: int
    endorsed: bool = True
    open_question: bool = False
    submitted: bool = False
    """It was put forward as a claim: "is it true that ..."."""


def sentences_of(
    message: str, lines: Sequence[str], lexicon: Lexicon, models: Models
) -> list[Sentence]:
    """`lines` are the message's, cleaned. A sentence that needed no cleaning is left as it is."""
    found: list[Sentence] = []
    doubt_all, doubt_next = debunks(message), False
    for number, line in enumerate(lines):
        for written in split(unquoted(line), models):
            if in_other_script(written):
                continue
            framed = unframed(written)
            rejects = is_rejoinder(written) or is_rejoinder(framed.text)
            if rejects or not framed.text:
                if found and (rejects or framed.doubted):
                    found[-1] = replace(found[-1], endorsed=False)
                doubt_next = (rejects or framed.doubted) and (not found or written.endswith(":"))
                continue
            text = framed.text
            if not found and text == written:
                text = _with_subject(text, leading_tag(message), models)
            text = recased(text, lexicon)
            inverted = questions.is_inverted(text, models)
            asks = inverted or text.endswith("?")
            is_open = questions.is_open_question(text)
            if inverted:
                text, is_open = _answerable(text, models)
            elif framed.doubted and _is_torn(written, framed.text, models):
                text = capitalised(recased(written, lexicon))
            elif not is_open and (asks or text[0].islower() or text != message.strip()):
                text = capitalised(stopped(text))
            doubted = framed.doubted or asks or doubt_next or doubt_all
            found.append(Sentence(text, number, not doubted, is_open, framed.doubted))
            doubt_next = False
    return found


def _with_subject(text: str, tag: str, models: Models) -> str:
    """With the tag that cleaning took for an address, if only that makes a sentence of it."""
    whole = f"{tag} {text}"
    lost = tag and tag.lower() not in text.lower() and not is_sound(text, models)
    return whole if lost and is_sound(whole, models) else text


def _answerable(question: str, models: Models) -> tuple[str, bool]:
    """Its statement, or else its own words; and whether no verdict could answer it."""
    choice = questions.offers_a_choice(question)
    if not choice and (statement := questions.restated(question, models)):
        return capitalised(statement), False
    # Left as it is, "Didn't he sign it?" would be judged as a denial.
    unclear = choice or questions.is_negative(question) or questions.is_open_question(question)
    return capitalised(question.rstrip("?.! ") + "?"), unclear


def _is_torn(written: str, kept: str, models: Models) -> bool:
    """Whether taking its frame off cut through a sentence, and left a piece that is none."""
    before, _, after = written.partition(kept.rstrip("?.!"))
    cut_through = before.rstrip()[-1:].isalnum() or any(map(str.isalnum, after))
    return cut_through and not is_clause(kept, models)


def stopped(text: str) -> str:
    text = text.rstrip("?!,;: ")
    return text if text.rstrip("\"')").endswith(_STOPS) else f"{text}."


def split(line: str, models: Models) -> Iterator[str]:
    """Sentences, not cut inside a quotation or after an abbreviation."""
    start = position = 0
    for piece in models.sentences(line):
        end = position = line.index(piece, position) + len(piece)
        # The splitter leaves the next sentence's opening mark at the end of this one.
        if piece.endswith((' "', " '", " (", " [")) and line[end : end + 1].strip():
            end -= 1
        sentence = line[start:end].strip()
        quoting = sentence.count('"') % 2 and '"' in line[end : start + _LONGEST_JOINED]
        cut_short = _ABBREVIATION.search(sentence[-9:]) and sentence != "No."
        cut_short = cut_short or ends_in_ordinal(sentence)
        following = line[end : end + 2].lstrip()[:1]
        pauses = sentence.endswith(("..", " .", '?"', '!"', "Jr.", "Inc."))
        runs_on = following == "." or sentence.endswith(",") or (pauses and following.islower())
        unfinished = quoting or cut_short or runs_on or line[end - 1 : end + 1].isalnum()
        if sentence and not (unfinished and len(sentence) < _LONGEST_JOINED):
            yield sentence
            start = end
    if rest := line[start:].strip():
        yield rest
