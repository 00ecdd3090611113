"""The labelled "X said…" claims that `train` and `eval` take."""

from pathlib import Path

from bot.files.rows import read_rows
from pipeline.limits import Refused
from pipeline.training.sayings import FITTING, HELD_OUT, Saying
from pipeline.types import Claim

_CHOICES = {"true": ("true", "false"), "split": (FITTING, HELD_OUT)}


def read_sayings(path: Path, split: str) -> list[Saying]:
    found = []
    for row in read_rows(path, [("claim",), ("true",), ("split",)]):
        cells = {name: row.required(name).lower() for name in _CHOICES}
        for name, choices in _CHOICES.items():
            if cells[name] not in choices:
                raise row.refused(f'"{name}" must be {" or ".join(choices)}')
        if cells["split"] == split:
            kind = row.text("kind") or cells["true"]
            found.append(Saying(Claim(row.required("claim")), kind, cells["true"] == "true"))
    if len({saying.true for saying in found}) < 2:
        raise Refused(f'{path} needs both true and false claims whose split is "{split}".')
    return found
