"""The arguments of `claimcourt verdict`."""

import argparse
import re
from collections.abc import Callable

from pipeline.types import Rating

_ACTS = {
    "show": "the check, with the lines that can be struck and its open disputes",
    "approve": "stand behind the bot's rating, until that changes",
    "unapprove": "take an approval back",
    "correct": "replace the verdict with your own rating",
    "withdraw": "take the verdict back without giving another",
    "restore": "undo a correction or a withdrawal",
    "strike": "set aside the source of one line, and judge the claim again",
    "reinstate": "put back what was struck, and judge the claim again",
    "dismiss": "close the check's disputes, and leave its verdict",
}


def add_acts(
    parser: argparse.ArgumentParser, common: Callable[[], argparse.ArgumentParser]
) -> None:
    acts = parser.add_subparsers(dest="act", required=True, metavar="ACT")
    for name, purpose in _ACTS.items():
        act = acts.add_parser(name, help=purpose, description=purpose, parents=[common()])
        act.add_argument("check", type=_number, metavar="CHECK", help="the number on its card")
        if name == "correct":
            act.add_argument("rating", type=_rating, metavar="RATING", help=", ".join(Rating))
            act.add_argument("--source", metavar="URL", help="a link that shows it")
        if name == "strike":
            act.add_argument("line", type=_number, metavar="LINE", help="its number in `show`")
        if name not in ("show", "approve", "unapprove"):
            act.add_argument("--reason", required=True, metavar="TEXT")


def _number(text: str) -> int:
    if not re.fullmatch(r"#?[0-9]{1,18}", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a number")
    return int(text.removeprefix("#"))


def _rating(text: str) -> Rating:
    typed = " ".join(re.findall(r"[a-z]+", text.lower()))
    for rating in Rating:
        if typed in (rating.replace("-", " "), rating.label.lower()):
            return rating
    raise argparse.ArgumentTypeError(f"{text!r} is not one of {', '.join(Rating)}")
