"""A cleaned message as plain statements, each with how its writer holds it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pipeline.claims.capitals import capitalised, recased
from pipeline.claims.framing import debunks, is_rejoinder, unframed, unquoted
from pipeline.claims.language import in_other_script
from pipeline.claims.lexicon import Lexicon
from pipeline.claims.questions import as_statement, is_open_question
from pipeline.models import Models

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
            text = recased(framed.text, lexicon)
            statement = as_statement(text, lexicon)
            asks = statement is not None or text.endswith("?")
            is_open = statement is None and is_open_question(text)
            if not is_open and (asks or text[0].islower() or text != message.strip()):
                text = capitalised(stopped(statement or text))
            doubted = framed.doubted or asks or doubt_next or doubt_all
            found.append(Sentence(text, number, not doubted, is_open, framed.doubted))
            doubt_next = False
    return found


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
        following = line[end : end + 2].lstrip()[:1]
        pauses = sentence.endswith(("..", " .", '?"', '!"', "Jr.", "Inc."))
        runs_on = following == "." or (pauses and following.islower())
        unfinished = quoting or cut_short or runs_on or line[end - 1 : end + 1].isalnum()
        if sentence and not (unfinished and len(sentence) < _LONGEST_JOINED):
            yield sentence
            start = end
    if rest := line[start:].strip():
        yield rest
