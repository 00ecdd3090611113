"""Numbers with their units, so that 3 km is 3,000 m and "$40m" is 40 million."""

import re
from dataclasses import dataclass
from itertools import pairwise

_SMALL = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
).split()
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_SPELLED = {word: n for n, word in enumerate(_SMALL)} | {
    w: 20 + 10 * n for n, w in enumerate(_TENS)
}
_SCALES = {"hundred": 1e2, "thousand": 1e3, "million": 1e6, "billion": 1e9, "trillion": 1e12}
_SCALES |= {"k": 1e3, "m": 1e6, "mil": 1e6, "b": 1e9, "bn": 1e9, "t": 1e12}


@dataclass(frozen=True, slots=True)
class Unit:
    dimension: str
    name: str
    size: float
    zero: float = 0.0
    """A value in this unit is `value * size + zero` in the dimension's base unit."""


_SPELLINGS = {
    Unit("length", "mm", 0.001): "mm|millimet(?:re|er)s?",
    Unit("length", "cm", 0.01): "cm|centimet(?:re|er)s?",
    Unit("length", "metres", 1): "m|met(?:re|er)s?",
    Unit("length", "km", 1000): "km|kilomet(?:re|er)s?",
    Unit("length", "inches", 0.0254): "inch(?:es)?",
    Unit("length", "feet", 0.3048): "ft|feet|foot",
    Unit("length", "yards", 0.9144): "yards?",
    Unit("length", "miles", 1609.344): "mi|miles?",
    Unit("mass", "mg", 1e-6): "mg|milligrams?",
    Unit("mass", "grams", 0.001): "grams?",
    Unit("mass", "kg", 1): "kg|kilos?|kilogram(?:me)?s?",
    Unit("mass", "tonnes", 1000): "tonnes?|metric tons?",
    Unit("mass", "ounces", 0.0283495): "oz|ounces?",
    Unit("mass", "pounds", 0.453592): "lbs?|pounds?",
    Unit("area", "square metres", 1): "m2|sq m|square met(?:re|er)s?",
    Unit("area", "square feet", 0.092903): "sq ft|square f(?:ee|oo)t",
    Unit("area", "acres", 4046.86): "acres?",
    Unit("area", "hectares", 1e4): "ha|hectares?",
    Unit("area", "square km", 1e6): "km2|sq km|square (?:km|kilomet(?:re|er)s?)",
    Unit("area", "square miles", 2589988): "sq mi|square miles?",
    Unit("volume", "ml", 0.001): "ml|millilit(?:re|er)s?",
    Unit("volume", "litres", 1): "lit(?:re|er)s?",
    Unit("volume", "US gallons", 3.78541): "gallons?",
    Unit("speed", "km/h", 1): "km/h|kph|(?:km|kilomet(?:re|er)s) (?:per|an) hour",
    Unit("speed", "mph", 1.609344): "mph|miles (?:per|an) hour",
    Unit("power", "kilowatts", 1e3): "kw|kilowatts?",
    Unit("power", "megawatts", 1e6): "mw|megawatts?",
    Unit("power", "gigawatts", 1e9): "gw|gigawatts?",
    Unit("temperature", "°C", 1): "° ?c|degrees (?:c|celsius|centigrade)|celsius",
    Unit("temperature", "°F", 5 / 9, -160 / 9): "° ?f|degrees (?:f|fahrenheit)|fahrenheit",
    Unit("time", "seconds", 1 / 86400): "seconds",
    Unit("time", "minutes", 1 / 1440): "minutes?",
    Unit("time", "hours", 1 / 24): "hours?",
    Unit("time", "days", 1): "days?",
    Unit("time", "weeks", 7): "weeks?",
    Unit("time", "months", 365.25 / 12): "months?",
    Unit("time", "years", 365.25): "years?",
    Unit("time", "decades", 3652.5): "decades?",
    Unit("time", "centuries", 36525): "century|centuries",
}
_UNITS = [(re.compile(rf"[ -]?(?:{words})\b", re.I), unit) for unit, words in _SPELLINGS.items()]
_NUMBER = re.compile(
    r"(?P<value>\d{1,15}(?:,\d{3}){0,5}(?:\.\d{1,9})?"
    rf"|\b(?:(?:{'|'.join(_TENS)})[ -](?:{'|'.join(_SMALL[1:10])})|{'|'.join(_SPELLED)}|an?)\b)"
    rf"(?:[ -]?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.IGNORECASE | re.ASCII,
)
_MINUS = re.compile(r"(?:(?<!\w)[-–−]|minus )$")
_CONTINUES = re.compile(r"(?:[./]|(?:hundred|thousand)(?: and)? )$", re.IGNORECASE)
_COMPARABLE = 30
"""A quantity this many times larger or smaller than the claim's measures something else."""


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    unit: Unit | None
    start: int
    end: int
    """Where the number, with its scale, stands in the text."""
    after: int
    """Where its unit ends."""


def quantities(text: str) -> list[Quantity]:
    found = []
    for number in _NUMBER.finditer(text):
        written, scale = number["value"].lower(), (number["scale"] or "").lower()
        start, end = number.span()
        before = text[max(start - 6, 0) : start]
        money = before.endswith(("$", "£", "€"))
        # "40m" is a count, and "40 m" or "8,849m" a length, unless a currency sign says otherwise.
        if len(scale) == 1 and not money and ("," in written or not text[end - 2].isdigit()):
            scale, end = "", number.end("value")
        spelt = [] if money else [(spelling.match(text, end), unit) for spelling, unit in _UNITS]
        units = [(match.end(), unit) for match, unit in spelt if match]
        after, unit = max(units, key=lambda pair: pair[0]) if units else (end, None)
        if written in ("a", "an") and not (unit or scale):
            continue
        value = _value(written) * _SCALES.get(scale, 1)
        if unit and unit.dimension == "temperature" and _MINUS.search(before):
            value = -value
        found.append(Quantity(value, unit, start, end, after))
    return found


def _value(written: str) -> float:
    if written[0].isdigit():
        return float(written.replace(",", ""))
    return sum(_SPELLED.get(word, 1) for word in written.replace("-", " ").split())


def numbers(text: str) -> frozenset[float]:
    """The values in a text, whatever they count. A spelt "one" is too often a pronoun."""
    return frozenset(q.value for q in quantities(text) if q.value != 1 or text[q.start].isdigit())


def in_units_of(claim: str, text: str) -> str:
    """The text with its quantities also given in the claim's units: "161 km (100 miles)"."""
    wanted = {q.unit.dimension: q for q in reversed(quantities(claim)) if q.unit}
    for quantity in reversed(_whole(text) if wanted else []):
        unit = quantity.unit
        if unit and (like := wanted.get(unit.dimension)) and like.unit and like.unit != unit:
            # A temperature may be a level or a change, and the claim's own figure shows which.
            level = (quantity.value * unit.size + unit.zero - like.unit.zero) / like.unit.size
            change = quantity.value * unit.size / like.unit.size
            value = level if abs(level - like.value) <= abs(change - like.value) else change
            near = like.value / _COMPARABLE <= value <= like.value * _COMPARABLE
            if near or unit.dimension == "temperature":
                gloss = f" ({float(f'{value:.3g}'):,.10g} {like.unit.name})"
                text = text[: quantity.after] + gloss + text[quantity.after :]
    return text


def _whole(text: str) -> list[Quantity]:
    """Not "an hour" of "half an hour", nor a piece of "1 1/2 miles" or "6 feet 2 inches"."""
    found = [q for q in quantities(text) if text[q.start : q.end].lower() not in ("a", "an")]
    joined = {q for a, b in pairwise(found) if b.start - a.after <= 1 for q in (a, b)}
    return [
        q
        for q in found
        if q not in joined and not _CONTINUES.search(text[max(q.start - 14, 0) : q.start])
    ]
