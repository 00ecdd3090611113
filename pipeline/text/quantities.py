"""Numbers with their units, so that 3 km is 3,000 m and "$40m" is 40 million."""

import re
from dataclasses import dataclass

_SMALL = "two three four five six seven eight nine ten eleven twelve"
_SPELLED = {word: float(value) for value, word in enumerate(_SMALL.split(), 2)}
_ONE = ("one", "a", "an")
_SCALES = {"thousand": 1e3, "k": 1e3, "million": 1e6, "m": 1e6, "billion": 1e9, "bn": 1e9}
_SCALES["trillion"] = 1e12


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
    r"(?P<money>[$£€])?(?P<minus>(?<![\w.])[-−]|\bminus )?"
    rf"(?P<value>\d{{1,15}}(?:,\d{{3}}){{0,5}}(?:\.\d{{1,9}})?|\b(?:{'|'.join([*_SPELLED, *_ONE])})\b)"
    rf"(?: ?(?P<scale>{'|'.join(_SCALES)})\b)?",
    re.I,
)
_COMPARABLE = 30
"""A quantity this many times larger or smaller than the claim's measures something else."""


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    unit: Unit | None
    end: int
    """Where it ends in the text."""


def quantities(text: str) -> list[Quantity]:
    found = []
    for number in _NUMBER.finditer(text):
        written, scale, end = number["value"].lower(), (number["scale"] or "").lower(), number.end()
        # "40m" is a count and "40 m" a length, unless a currency sign says otherwise.
        if scale == "m" and not number["money"] and text[end - 2] == " ":
            scale, end = "", number.end("value")
        spelt = [] if number["money"] else [(s.match(text, end), unit) for s, unit in _UNITS]
        units = [(match.end(), unit) for match, unit in spelt if match]
        end, unit = max(units, key=lambda pair: pair[0]) if units else (end, None)
        if written in _ONE and not (unit or scale):
            continue
        value = (
            float(written.replace(",", "")) if written[0].isdigit() else _SPELLED.get(written, 1)
        )
        below_zero = number["minus"] and unit and unit.dimension == "temperature"
        found.append(Quantity(value * _SCALES.get(scale, 1) * (-1 if below_zero else 1), unit, end))
    return found


def numbers(text: str) -> frozenset[float]:
    """The values in a text, whatever they count."""
    return frozenset(quantity.value for quantity in quantities(text))


def in_units_of(claim: str, text: str) -> str:
    """The text with its quantities also given in the claim's units: "161 km (100 miles)"."""
    wanted = {q.unit.dimension: q for q in reversed(quantities(claim)) if q.unit}
    for quantity in reversed(quantities(text) if wanted else []):
        unit = quantity.unit
        if unit and (like := wanted.get(unit.dimension)) and like.unit and like.unit != unit:
            value = (quantity.value * unit.size + unit.zero - like.unit.zero) / like.unit.size
            near = like.value / _COMPARABLE <= value <= like.value * _COMPARABLE
            if near or unit.dimension == "temperature":
                rounded = f"{float(f'{value:.3g}'):,.10g}"
                text = f"{text[: quantity.end]} ({rounded} {like.unit.name}){text[quantity.end :]}"
    return text
