"""The names of public figures: rated speakers, and people who recur in the training reports."""

import re
from collections import Counter, defaultdict
from pathlib import Path

from spacy.language import Language

from pipeline.claims.accusations import name_key
from pipeline.claims.lexicon import in_dictionary
from pipeline.text.plain import plain
from pipeline.training import splits
from pipeline.training.splits import Use

_PAIR = re.compile(r"\b(?=([A-Z][a-zà-ÿ]+(?: [A-Z]\.)? (?:Mc|De|Di|Le|O')?[A-Z][a-zà-ÿ-]+)\b)")
_FEWEST_STORIES, _FAMOUS, _SHARE = 2, 8, 0.35
_SAMPLES, _AROUND = 3, 25


def figures(data: Path, tagger: Language) -> set[int]:
    """Keys, from which no name can be read back. A surname counts if it means one famous person."""
    stories = _stories(data)
    recurring = {name: seen for name, seen in stories.items() if len(seen) >= _FEWEST_STORIES}
    samples = [(text, name) for name, seen in recurring.items() for text in seen[:_SAMPLES]]
    with tagger.select_pipes(enable="ner"):
        people = {
            name
            for doc, name in tagger.pipe(samples, as_tuples=True)
            if any(each.label_ == "PERSON" and each.text == name for each in doc.ents)
        }
    as_last: Counter[str] = Counter()
    as_first: Counter[str] = Counter()
    for name in people:
        as_first[name.split()[0]] += len(stories[name])
        as_last[name.split()[-1]] += len(stories[name])
    surnames = set()
    for name in people:
        last = name.split()[-1]
        fewest = _FAMOUS * (4 if in_dictionary(last.lower()) else 1)
        if len(stories[name]) >= max(fewest, _SHARE * (as_last[last] + as_first[last])):
            surnames.add(last)
    speakers = {
        row.get("speaker") or "" for row in splits.rows(data / "politifact/factchecks.jsonl")
    }
    named = {name for name in speakers if " " in name and name.istitle()}
    return {*map(name_key, people | surnames | named)}


def _stories(data: Path) -> dict[str, list[str]]:
    """For each pair of capitalised words, its surroundings in each claim's reports that hold it."""
    stories = defaultdict(list)
    for use in (Use.READER, Use.CLASSIFIER):
        rows = [row for name in splits.EVERYDAY for row in splits.everyday(data, name, use)]
        for row in splits.multifc(data, use) + rows:
            text = plain(" ".join([row["claim"], *(report["text"] for report in row["reports"])]))
            for name, at in {found[1]: found.start() for found in _PAIR.finditer(text)}.items():
                stories[name].append(text[max(at - _AROUND, 0) : at + len(name) + _AROUND])
    return stories
