"""No pattern's time grows faster than its input: `re` holds the GIL, so one would stop the bot."""

import ast
import random
import re
import signal
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from re import _parser

import pytest

ROOT = Path(__file__).parents[1]
TRIAL_CHARS, FULL_CHARS = 1_500, 100_000
SECONDS = 2
"""Of processor time, which a busy machine does not stretch. Linear patterns need far less."""
SHORT_INPUT = {"pipeline/defense/prose.py": 4_000, "pipeline/training/": 4_000}
"""Where no longer text arrives: a writer's answer is cut, and training reads its own data."""
FLAGS_AT = {"sub": 4, "subn": 4, "split": 3, "compile": 1}
METHODS = {"match", "fullmatch", "search", "findall", "finditer", "sub", "subn", "split"}
ALPHABET = "aeAZ19 \n\t.,:;!?-_=*/|@#<>()[]\"'’é"
CATEGORIES = {"DIGIT": r"\d", "SPACE": r"\s", "WORD": r"\w"}
ENDS = ("LITERAL", "RANGE")


def patterns_in(value):
    if isinstance(value, re.Pattern):
        yield value
    elif isinstance(value, dict):
        yield from patterns_in([*value, *value.values()])
    elif isinstance(value, list | tuple | set | frozenset):
        for each in value:
            yield from patterns_in(each)


def uses_in(path):
    """Each pattern that a module holds or writes in a call, with a method that it calls on it."""
    name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    names = dict(vars(import_module(name)))

    def value(node):
        return eval(compile(ast.Expression(node), name, "eval"), names)

    for pattern in patterns_in([held for key, held in names.items() if key[:2] != "__"]):
        yield pattern, None
    for call in ast.walk(ast.parse(path.read_text("utf-8"))):
        match call:
            case ast.Call(ast.Attribute(ast.Name("re"), method)) if method in {*METHODS, "compile"}:
                flags = call.args[FLAGS_AT.get(method, 2) :]
                flags += [word.value for word in call.keywords if word.arg == "flags"]
                # One that is built from a function's own variables cannot be had from here.
                with suppress(NameError):
                    pattern = re.compile(value(call.args[0]), *map(value, flags))
                    yield pattern, method if method in METHODS else None
            case ast.Call(ast.Attribute(ast.Name(held) | ast.Subscript(ast.Name(held)), method)):
                if method in METHODS:
                    yield from ((pattern, method) for pattern in patterns_in(names.get(held)))


def all_patterns():
    """Each with where it is, and the dearest way in which it is used."""
    places, methods = {}, defaultdict(set)
    for path in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("pipeline/**/*.py")]):
        if "retired" not in path.parts and re.search(r"\bre\.\w+\(", path.read_text("utf-8")):
            for pattern, method in uses_in(path):
                places.setdefault(pattern, path.relative_to(ROOT).as_posix())
                methods[pattern] |= {method} - {None}
    for pattern, place in places.items():
        anchored = methods[pattern] and methods[pattern] <= {"match", "fullmatch"}
        yield place, pattern, getattr(pattern, min(methods[pattern]) if anchored else "findall")


def admits(kind, argument, character):
    match kind.name:
        case "LITERAL":
            return ord(character) == argument
        case "RANGE":
            return argument[0] <= ord(character) <= argument[1]
        case "CATEGORY":
            within = re.match(CATEGORIES[argument.name.rpartition("_")[2]], character)
            return bool(within) != ("NOT" in argument.name)
    return False


def example(parsed, rng):
    """The pieces of a text that the pattern matches, or nearly does."""
    for kind, argument in parsed:
        match kind.name:
            case "LITERAL":
                yield chr(argument)
            case "ANY" | "NOT_LITERAL":
                yield rng.choice(ALPHABET)
            case "IN":
                named = [a if k.name == "LITERAL" else a[0] for k, a in argument if k.name in ENDS]
                negated = argument[0][0].name == "NEGATE"
                yield rng.choice(
                    [
                        character
                        for character in [*ALPHABET, *map(chr, named)]
                        if any(admits(*item, character) for item in argument) != negated
                    ]
                    or ALPHABET
                )
            case "BRANCH":
                yield from example(rng.choice(argument[1]), rng)
            case "SUBPATTERN":
                yield from example(argument[-1], rng)
            case "ATOMIC_GROUP":
                yield from example(argument, rng)
            case "ASSERT":
                yield from example(argument[1], rng)
            case "MAX_REPEAT" | "MIN_REPEAT" | "POSSESSIVE_REPEAT":
                least, most, inner = argument
                for _ in range(rng.randint(least, min(most, least + 2))):
                    yield from example(inner, rng)


def repeats(pattern):
    """(opening, unit, ending): a match begins, and a part of it repeats with no proper end."""
    rng, parsed = random.Random(0), _parser.parse(pattern.pattern, pattern.flags)
    found = {("", unit, "\0") for unit in [*"aA1 \n.-_", "a ", "A ", "a.", "a-"]}
    for _ in range(40 + len(pattern.pattern) // 10):
        text = "".join(example(parsed, rng))
        start, end = sorted(rng.choices(range(len(text) + 1), k=2))
        ending = rng.choice(["\0", "a", "\n | a\0"])
        found |= {(text[:start], text[start : start + 1], ending), ("", text[:end], ending)}
        found.add((text[:start], text[start:end], ending))
    return sorted(repeat for repeat in found if repeat[1])


@contextmanager
def time_limit():
    def stop(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def stalling(pattern, use, longest=FULL_CHARS):
    """A repeat that stalls the pattern, or None. The slowest at a small size are tried in full."""
    tried = []

    def seconds(repeat, size):
        tried.append(repeat)
        opening, unit, ending = repeat
        text = opening + unit * (size // len(unit)) + ending
        if isinstance(pattern.pattern, bytes):
            text = text.encode()
        start = time.thread_time()
        with time_limit():
            use(text)
        return time.thread_time() - start

    try:
        for repeat in sorted(repeats(pattern), key=lambda r: seconds(r, TRIAL_CHARS))[-2:]:
            seconds(repeat, longest)
    except TimeoutError:
        return tried[-1]
    return None


def longest_in(place):
    return next((n for start, n in SHORT_INPUT.items() if place.startswith(start)), FULL_CHARS)


@pytest.mark.parametrize("source", [r"(?:\w+ ?)+$", r"\s+$", r"<a .*?>"])
def test_a_pattern_that_stalls_is_caught(source, monkeypatch):
    monkeypatch.setitem(globals(), "SECONDS", 0.2)
    pattern = re.compile(source)
    assert stalling(pattern, pattern.findall)


def test_no_pattern_stalls_on_a_long_repeat():
    found = list(all_patterns())
    assert len(found) > 200
    stalled = [
        f"{place}: {pattern.pattern[:70]!r} on {repeat}"
        for place, pattern, use in found
        if (repeat := stalling(pattern, use, longest_in(place)))
    ]
    assert not stalled, "\n".join(stalled)
