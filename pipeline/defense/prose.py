"""A writer's prose in place of the quotes, keeping only the sentences that a source supports."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pipeline.claims.language import in_another_language
from pipeline.defense.writers import Brief
from pipeline.models import ENTAILS, Models
from pipeline.text.plain import plain
from pipeline.text.quantities import numbers
from pipeline.text.words import content_words, names
from pipeline.types import Basis, Judgement, Line, Verdict

SUPPORTED = 0.9
MOST_SENTENCES = 4
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)])\s+|\*\*", re.MULTILINE)
_PREAMBLE = re.compile(
    r"^(?:according to the evidence,|the evidence (?:says|states|shows|suggests|indicates)"
    r"(?: that)?|the claim is (?:true|false) because)\s+",
    re.IGNORECASE,
)


def briefs(judgement: Judgement) -> tuple[Brief, ...]:
    """One for each side that has evidence. A fact-checker's words are quoted, never reworded."""
    if judgement.basis is not Basis.EVIDENCE:
        return ()
    sides = {Verdict.TRUE: judgement.whats_true, Verdict.FALSE: judgement.whats_false}
    return tuple(Brief(judgement.claim, label, lines) for label, lines in sides.items() if lines)


def with_prose(
    judgement: Judgement, briefs: Sequence[Brief], texts: Sequence[str], models: Models
) -> Judgement:
    """The same verdict, reworded. Where nothing written is supported, the quotes stand."""
    if in_another_language(judgement.claim, models):
        return judgement
    for brief, text in zip(briefs, texts, strict=True):
        lines = supported(sentences(text, models), brief.evidence, models)
        if lines and brief.label is Verdict.TRUE:
            judgement = replace(judgement, whats_true=lines)
        elif lines:
            judgement = replace(judgement, whats_false=lines)
    return judgement


def sentences(text: str, models: Models) -> list[str]:
    """The first few whole sentences, without list marks or "The evidence says that"."""
    lines = _BULLET.sub("", plain(text[:4000])).splitlines()
    found = (_PREAMBLE.sub("", sentence) for line in lines for sentence in models.sentences(line))
    whole = (s[0].upper() + s[1:] for s in found if s.rstrip("\"')").endswith((".", "!")))
    return list(dict.fromkeys(whole))[:MOST_SENTENCES]


def supported(written: Sequence[str], evidence: Sequence[Line], models: Models) -> tuple[Line, ...]:
    """Each sentence that one source entails, with its numbers and names, citing that source."""
    kept = []
    for sentence in written:
        sources = [line for line in evidence if _details_present(sentence, line.text)]
        entailed = models.read([(line.text, sentence) for line in sources]).probabilities
        if sources and entailed[:, ENTAILS].max() >= SUPPORTED:
            source = sources[int(entailed[:, ENTAILS].argmax())]
            kept.append(replace(source, text=sentence, generated=sentence != source.text))
    return tuple(kept)


def _details_present(sentence: str, source: str) -> bool:
    words = content_words(source)
    # NLI finds an empty remark such as "This is so." entailed by anything.
    informative = len(content_words(sentence) & words) >= 2
    return informative and numbers(sentence) <= numbers(source) and names(sentence) <= words
