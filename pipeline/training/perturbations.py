"""Training pairs made from rated statements: repeats, denials and near misses.

Headlines supply natural rewordings ("Rubio says ...") and natural denials ("No, ..."). The rest are
edits by rule, so every label here is generated, and none is a person's.
"""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from lemminflect import getAllLemmas

from pipeline.exfake.attribution import attribution
from pipeline.exfake.statements import gist, words
from pipeline.text.terms import terms
from pipeline.types import FactCheck, Relation

_AUXILIARY = re.compile(
    r"\b(is|are|was|were|will|would|can|could|should|(?:has|have|had)(?= \w+(?:ed|en)\b)) "
)
_TITLE = re.compile(r"\b(?:Mayor|Governor|Senator|Rep\.|Dr\.|Speaker|Judge|Actor) (?=[A-Z])")
_NEGATION = re.compile(r"(?: not| never|(?<!wo)(?<!ca)n't)\b")
_OPPOSITES = [
    pair.split("/")
    for pair in (  # noqa: SIM905
        "more/less more/fewer higher/lower highest/lowest largest/smallest increased/decreased "
        "increase/decrease raised/cut raise/lower rising/falling up/down best/worst legal/illegal "
        "supports/opposes support/oppose supported/opposed won/lost before/after men/women "
        "banned/allowed created/destroyed first/last million/billion Democrats/Republicans "
        "causes/cures year/month day/week doubled/halved against/for all/some killed/saved"
    ).split()
]
_SYNONYMS = [
    pair.split("/")
    for pair in (  # noqa: SIM905
        "country/nation countries/nations children/kids jail/prison largest/biggest guns/firearms "
        "increased/raised cut/reduced photo/picture video/footage said/stated money/funds "
        "doctors/physicians workers/employees illegal/unlawful immigrants/migrants killed/murdered "
        "nearly/almost about/roughly bill/legislation supports/backs banned/outlawed began/started "
        "bought/purchased companies/firms homes/houses cars/vehicles vaccine/shot fake/phony "
        "help/assist show/depict shows/depicts wants/intends every/each police/cops plan/proposal "
        "created/added students/pupils people/persons received/got wealthy/rich entire/whole"
    ).split()
]
_DENIALS = [
    "It is not true that {}",
    "It's false that {}",
    "It is a myth that {}",
    "The claim that {} is false",
    "{} is a lie",
    "There is no truth to the story that {}",
]
_TALK = [
    "Apparently {}",
    "Just found out that {}",
    "{} Let that sink in.",
    "Wake up, people! {} Share this before they take it down.",
    "I can't believe nobody is talking about this. {}",
    "Breaking news: {}",
    "{} My cousin sent me this earlier and I have been thinking about it all day.",
]


@dataclass(frozen=True, slots=True)
class Pair:
    claim: str
    check: FactCheck
    relation: Relation
    kind: str


@dataclass(frozen=True, slots=True)
class _Editor:
    """Edits one claim. Only words that the statement has are changed, so a change matters."""

    text: str
    statement: str
    other: str
    """Another statement, which lends names and nouns."""
    rng: random.Random

    def typed(self) -> str | None:
        text = self.text.replace(" percent", "%").replace(" million", "m").replace(" and ", " & ")
        text = re.sub(r"\b(?:[Tt]he|that|President|Sen\.|Gov\.) | ?\(.*?\)", "", text)
        text = re.sub(r"[,.](?!\d)|'", "", re.sub(r"\b(is|are|did|does|was) not", r"\1nt", text))
        if (long := re.findall(r"\b[a-z]{7,}\b", text)) and self.rng.random() < 0.4:
            word = self.rng.choice(long)
            text = text.replace(word, word[:3] + word[4:], 1)
        return self.rng.choice([text.lower(), text.lower(), text.upper(), text])

    def untitled(self) -> str | None:
        text = _TITLE.sub("", self.text)
        return replace(self, text=text).typed() if text != self.text else None

    def reordered(self) -> str | None:
        first, _, rest = self.text.rstrip(".").partition(", ")
        return (
            f"{rest} {first}" if rest and re.match(r"(In|Under|Since|Last|For) ", first) else None
        )

    def negated(self) -> str | None:
        if _NEGATION.search(self.text):
            return _NEGATION.sub("", self.text, count=1)
        for word in self.text.split()[1:9]:
            lemmas = getAllLemmas(word)
            if _AUXILIARY.match(word + " "):
                ending = self.rng.choice([" not", " not", "n't" * (word not in ("can", "will"))])
                return self._swapped(word, word + (ending or " not"))
            if word in ("has", "have", "had"):
                return self._swapped(
                    word, word + (" not" if _AUXILIARY.search(self.text) else " no")
                )
            if word.islower() and set(lemmas) == {"VERB"} and not word.endswith("ing"):
                base = lemmas["VERB"][0]
                do = "do" if word == base else "does" if word.endswith("s") else "did"
                forms = [f"{do} not {base}", f"{do}n't {base}", f"never {word}"]
                return self._swapped(word, self.rng.choice(forms))
        return None

    def rebutted(self) -> str | None:
        return self.rng.choice(_DENIALS).format(self.text.rstrip("."))

    def other_figure(self) -> str | None:
        figures = [f for f in self._shared(r"(?<![\w,.-])\d+\b") if int(f)]
        if not figures:
            return None
        old = self.rng.choice(figures)
        steps = [-4, 3] if len(old) == 4 else [int(old), int(old) * 9, 7, -(int(old) // 2) or 3]
        return self._swapped(old, str(int(old) + self.rng.choice(steps)))

    def other_name(self) -> str | None:
        ours = [name for name in _names(self.text) if name.split()[-1] in self.statement]
        theirs = [n for n in _names(self.other) if set(words(n)).isdisjoint(words(self.text))]
        if not ours or not theirs:
            return None
        old = ours[0] if self.rng.random() < 0.6 else self.rng.choice(ours)
        return self._swapped(old, self.rng.choice(theirs))

    def other_noun(self) -> str | None:
        ours = [word for word in self._shared(r"\b[a-z]{5,}\b") if _is_noun(word)]
        theirs = [w for w in self.other.split() if _is_noun(w) and w not in self.statement]
        if not ours or not theirs:
            return None
        return self._swapped(self.rng.choice(ours), self.rng.choice(theirs))

    def opposite(self) -> str | None:
        return self._exchanged(_OPPOSITES)

    def synonym(self) -> str | None:
        return self._exchanged(_SYNONYMS)

    def other_verb(self) -> str | None:
        ours = [word for word in self._shared(r"\b[a-z]{3,}ed\b") if terms(word)]
        theirs = [w for w in re.findall(r"\b[a-z]{3,}ed\b", self.other) if w not in self.statement]
        if not ours or not theirs:
            return None
        return self._swapped(ours[0], self.rng.choice(theirs))

    def roles_swapped(self) -> str | None:
        names = _names(self.text)
        if len(names) != 2 or names[0] in names[1] or names[1] in names[0] or " and " in self.text:
            return None
        return names[0].join(p.replace(names[0], names[1]) for p in self.text.split(names[1]))

    def fragment(self) -> str | None:
        if (said := attribution(self.text)) and said.quoted and self.text == self.statement:
            return said.what
        parts = self.text.split()
        return " ".join(parts[: max(3, int(len(parts) * self.rng.uniform(0.3, 0.55)))])

    def other_name_negated(self) -> str | None:
        text = self.other_name()
        return text and replace(self, text=text).negated()

    def _exchanged(self, pairs: list[list[str]]) -> str | None:
        shared = set(self._shared(r"\w+")) - {"for"}
        swaps = [(a, b) for pair in pairs for a, b in (pair, pair[::-1]) if a in shared]
        return self._swapped(*self.rng.choice(swaps)) if swaps else None

    def _shared(self, pattern: str) -> list[str]:
        stated = set(re.findall(pattern, self.statement))
        return [found for found in re.findall(pattern, self.text) if found in stated]

    def _swapped(self, old: str, new: str) -> str:
        return re.sub(rf"\b{re.escape(old)}\b", lambda _: new, self.text)


_EDITS: dict[str, tuple[Relation, int, Callable[[_Editor], str | None]]] = {
    "typed in chat": (Relation.SAME, 4, _Editor.typed),
    "without a title": (Relation.SAME, 2, _Editor.untitled),
    "reordered": (Relation.SAME, 1, _Editor.reordered),
    "with a synonym": (Relation.SAME, 3, _Editor.synonym),
    "negated": (Relation.DENIES, 4, _Editor.negated),
    "called false": (Relation.DENIES, 1, _Editor.rebutted),
    "another figure": (Relation.RELATED, 2, _Editor.other_figure),
    "another name": (Relation.RELATED, 4, _Editor.other_name),
    "another name, negated": (Relation.RELATED, 1, _Editor.other_name_negated),
    "another noun": (Relation.RELATED, 3, _Editor.other_noun),
    "another verb": (Relation.RELATED, 2, _Editor.other_verb),
    "an opposite word": (Relation.RELATED, 2, _Editor.opposite),
    "roles swapped": (Relation.RELATED, 1, _Editor.roles_swapped),
    "a fragment": (Relation.RELATED, 2, _Editor.fragment),
}
"""Each kind's label, and its share of the pairs."""


def from_statements(checks: Sequence[FactCheck], unit: int, seed: int) -> Iterator[Pair]:
    """`unit` pairs for each share of each kind."""
    short = [check for check in checks if check.rating and 4 <= len(check.statement.split()) <= 24]
    reworded = {check.url: text for check in short if (text := _reworded(check))}
    for kind, (relation, share, edit) in _EDITS.items():
        rng, made = random.Random(f"{seed} {kind}"), 0
        for check in rng.sample(short, len(short)):
            statement = gist(check.statement)
            text = reworded.get(check.url, statement)
            # A headline that is the claim must not also be shown beside the statement.
            if text != statement or rng.random() < 0.3:
                check = replace(check, title=None)
            edited = edit(_Editor(text, statement, gist(rng.choice(short).statement), rng))
            if edited and words(edited) != words(text) and words(edited) != words(statement):
                yield Pair(_chatty(edited, rng), check, relation, kind)
                if (made := made + 1) == unit * share:
                    break
    rng = random.Random(seed)
    for relation, kind, share, reword in (
        (Relation.SAME, "reworded by its headline", 7, _reworded),
        (Relation.DENIES, "denied by its headline", 2, _denied),
    ):
        found = [(text, check) for check in short if (text := reword(check))]
        for text, check in rng.sample(found, min(len(found), unit * share)):
            yield Pair(_chatty(text, rng), replace(check, title=None), relation, kind)


def from_post(text: str, check: FactCheck, other: FactCheck) -> Pair | None:
    """A real post with a name or figure changed, so that length is no sign of a match."""
    rng = random.Random(check.url)
    editor = _Editor(text.partition(" — ")[0], gist(check.statement), gist(other.statement), rng)
    edited = editor.other_figure() or editor.other_name()
    claim = edited and edited + "".join(text.partition(" — ")[1:])
    return Pair(claim, check, Relation.RELATED, "a post, changed") if claim else None


def _reworded(check: FactCheck) -> str | None:
    found = re.fullmatch(
        rf".*{re.escape(check.speaker or '')} (?:says|said) (.*)", check.title or ""
    )
    return _if_whole(found and found[1], check)


def _denied(check: FactCheck) -> str | None:
    found = re.fullmatch(r"No, (.*(?:\bnot|n.t)\b.*)", check.title or "")
    return _if_whole(found and found[1], check)


def _if_whole(headline: str | None, check: FactCheck) -> str | None:
    """Many headlines keep only part of the statement, and those are another claim."""
    text = gist(headline or "")
    ours, theirs = (set(terms(t)) for t in (text, gist(check.statement)))
    kept = {t.key for t in ours} & {t.key for t in theirs}
    whole = len(kept) >= 0.5 * len(theirs) and all(t.key in kept for t in theirs if t.figure)
    return text if text and whole and words(text) != words(gist(check.statement)) else None


def _chatty(text: str, rng: random.Random) -> str:
    if rng.random() < 0.15:
        text = rng.choice(_TALK).format(text.rstrip(".") + ".")
    return text.lower() if rng.random() < 0.2 else text


def _names(text: str) -> list[str]:
    runs = re.findall(r"\b[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b", text)
    return [run for run in dict.fromkeys(runs) if any(t.name for t in terms(run.lower()))]


def _is_noun(word: str) -> bool:
    common = word.isalpha() and word.islower() and [t for t in terms(word) if not t.figure]
    return bool(common) and set(getAllLemmas(word)) == {"NOUN"}
