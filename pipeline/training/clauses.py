"""Trains the clause tagger on parsed statements, the questions made from them, and garbles."""

import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import torch
from lemminflect import getInflection
from safetensors.torch import save_file
from spacy.language import Language
from spacy.tokens import Doc, Token
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from pipeline.claims.lexicon import AUXILIARIES, LEADS_ON
from pipeline.limits import Refused
from pipeline.models import CLAUSES_FILE, TAGGER, Models, Role
from pipeline.models.clauses import Network, WordStates
from pipeline.text.layout import sentences
from pipeline.text.negation import spelled_out
from pipeline.text.plain import plain
from pipeline.training import splits, worthiness
from pipeline.training.splits import Use

Words = list[tuple[str, Role]]
_SUBJECTS = ("nsubj", "nsubjpass", "csubj", "csubjpass", "expl")
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}
_LONGEST = 22
_EPOCHS, _BATCH, _RATE = 4, 48, 3e-3


@dataclass(frozen=True, slots=True)
class Example:
    words: Words
    sound: bool = True
    """A garble teaches only that it is one, and not its words' roles."""


def tagger_of(models: Models) -> Language:
    if models.tagger is None:
        raise Refused(f"Training this part needs spaCy's {TAGGER}. `doctor` says how to get it.")
    return models.tagger


def train(data: Path, out: Path, models: Models) -> None:
    parsed = tagger_of(models).pipe(statements(data), disable=["ner"])
    found = sorted(examples(parsed), key=lambda example: len(example.words))
    save_file(fit(found, encoded(found)), out / CLAUSES_FILE)


def statements(data: Path) -> list[str]:
    texts = [row.text for row in worthiness.chat() if row.fold and row.claim]
    texts += [row.text for row in worthiness.debates(data) if row.fold and row.claim]
    texts += worthiness.written()
    for use in (Use.READER, Use.CLASSIFIER):
        texts += [row["claim"] for row in splits.multifc(data, use)]
        texts += [row["claim"] for row in splits.everyday(data, "fm2", use)]
    found = (sentence.text for text in texts for sentence in sentences(plain(text)))
    whole = (text[:-1] for text in found if text.endswith(".") and text.count(" ") < _LONGEST)
    return sorted(set(whole))


def examples(parsed: Iterable[Doc]) -> Iterator[Example]:
    draw = random.Random(0)
    for doc in parsed:
        root = next(token for token in doc if token.dep_ == "ROOT")
        subject = next((token for token in root.lefts if token.dep_ in _SUBJECTS), None)
        if subject is None or root.pos_ not in ("VERB", "AUX"):
            continue
        # Chat is shorter than what fact-checkers write.
        extras = [t for t in root.rights if t.dep_ in ("prep", "advcl", "agent", "npadvmod")]
        cut = draw.choice(extras).left_edge.i if extras and root.lemma_ != "be" else len(doc)
        for end in {len(doc), cut}:
            words = _words(doc[:end], root, subject)
            if question := _asked(words, root, draw):
                yield Example(question)
            if draw.random() < 0.55:
                yield Example(words)
            if draw.random() < 0.55 and (garble := _garbled(words, draw)):
                yield Example(garble, sound=False)


def _words(tokens: Iterable[Token], root: Token, subject: Token) -> Words:
    """Words as they are typed, each with the role of its first token that has one."""
    roles = dict.fromkeys(subject.subtree, Role.SUBJECT)
    joined = (verb for verb in root.conjuncts if not any(t.dep_ in _SUBJECTS for t in verb.lefts))
    roles |= {verb: Role.VERB for verb in (root, *joined) if verb.tag_ == root.tag_}
    objects = [token for token in root.rights if token.dep_ == "dobj"]
    objects += [t for way in root.rights for t in way.rights if t.dep_ == "pobj"]
    for noun in objects[:1]:
        owned = [t for of in noun.rights if of.lower_ == "of" for t in of.subtree]
        roles |= dict.fromkeys([*root.doc[noun.left_edge.i : noun.i + 1], *owned], Role.OBJECT)
    words: Words = []
    for token in tokens:
        text, role = token.text, roles.get(token, Role.OTHER)
        if token.i and not token.nbor(-1).whitespace_:
            start, first = words.pop()
            text, role = start + text, first or role
        words.append((text, role))
    return words


def _subject_size(words: Words) -> int:
    return next((i for i, (_, role) in enumerate(words) if role is not Role.SUBJECT), 0)


def _is_auxiliary(word: str) -> bool:
    return spelled_out(word).removesuffix(" not") in AUXILIARIES


def _asked(words: Words, root: Token, draw: random.Random) -> Words | None:
    size = _subject_size(words)
    if not size or len(words) < size + 2:
        return None
    subject, rest = words[:size], words[size:]
    doubt = [(draw.choice(["really", "actually", "ever", "still", "just"]), Role.OTHER)]
    doubt *= draw.random() < 0.1
    first, role = rest[0]
    if _is_auxiliary(first) and (role is not Role.VERB or root.lemma_ == "be"):
        return [(first, Role.OTHER), *subject, *doubt, *rest[1:]]
    if root.tag_ not in _DO or root.lemma_ == "be" or any(t.dep_ == "aux" for t in root.lefts):
        return None
    lemmas = {token.text: token.lemma_ for token in (root, *root.conjuncts)}
    rest = [(lemmas.get(word, word) if role is Role.VERB else word, role) for word, role in rest]
    return [(_DO[root.tag_], Role.OTHER), *subject, *doubt, *rest]


def _garbled(words: Words, draw: random.Random) -> Words | None:
    """What a wrong rewrite makes: a verb out of place, or a sentence cut in the wrong place."""
    size, kind = _subject_size(words), draw.random()
    if not size or len(words) < size + 2:
        return None
    if kind < 0.1:
        return words[size:]
    if kind < 0.2:
        ends = [i for i, (word, _) in enumerate(words) if i > size and word in LEADS_ON]
        return words[: draw.choice(ends) + 1] if ends else None
    rest = words[:size] + words[size + 1 :]
    places = [i for i in range(max(size - 4, 1), min(size + 5, len(rest))) if i != size]
    # "He is also" and "He also is" are both sound.
    places = [i for i in places if i < size or not rest[size][0].endswith(("ly", "also", "now"))]
    if not places:
        return None
    place = draw.choice(places)
    if _is_auxiliary(words[size][0]):
        return [*rest[:place], words[size], *rest[place:]]
    wrong = getInflection(rest[place][0].lower(), "VBD", inflect_oov=False)
    return [*rest[:place], (wrong[0], Role.VERB), *rest[place + 1 :]] if wrong else None


def encoded(found: Sequence[Example]) -> list[torch.Tensor]:
    states, texts = WordStates(), [[word for word, _ in example.words] for example in found]
    batches = (texts[start : start + _BATCH] for start in range(0, len(texts), _BATCH))
    return [rows.half() for batch in batches for rows in states(batch)]


def fit(found: Sequence[Example], states: Sequence[torch.Tensor]) -> dict[str, torch.Tensor]:
    torch.manual_seed(0)
    network, draw = Network(), random.Random(0)
    starts = range(0, len(found), _BATCH)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05)
    pace = torch.optim.lr_scheduler.OneCycleLR(optimiser, _RATE, _EPOCHS * len(starts) + 1)
    for _ in range(_EPOCHS):
        # Sentences of one length run fastest together.
        order = sorted(range(len(found)), key=lambda i: len(found[i].words) + 3 * draw.random())
        for start in draw.sample(starts, len(starts)):
            chosen = order[start : start + _BATCH]
            batch, logits = [found[i] for i in chosen], network([states[i] for i in chosen])
            roles = [role if each.sound else -100 for each in batch for _, role in each.words]
            weakest = torch.stack([rows[:, -1].min() for rows in logits])
            loss = binary_cross_entropy_with_logits(
                weakest, torch.tensor([float(each.sound) for each in batch])
            )
            tagging = cross_entropy(torch.cat(logits)[:, :-1], torch.tensor(roles), reduction="sum")
            optimiser.zero_grad()
            (loss + 3 * tagging / len(roles)).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            pace.step()
    return {name: tensor.half() for name, tensor in network.state_dict().items()}
