"""The arguments of `train` and `eval`. Their work is imported only when they run."""

import argparse
import pkgutil
from pathlib import Path
from typing import Any

WEIGHTS = (
    *("claims", "clauses", "accusations", "followups", "multilingual", "sites"),
    *("kinds", "reader", "matching", "defense", "decision"),
)
"""In the order of training: each is fitted on what those before it make of the data."""
MEASURES = (
    *("claims", "accusations", "followups", "matching", "source", "replay"),
    *("reader", "judge", "histories", "others", "ablations", "writers"),
)


def add_commands(commands: Any) -> None:
    train = _command(commands, "train", "rebuild the shipped weights", WEIGHTS)
    train.add_argument("--out", type=Path, default=Path("weights"), help="default: ./weights")
    train.add_argument("--seed", type=int, default=0, help="for the evidence judge; default: 0")
    train.add_argument(
        "--preset",
        choices=("rawfc", "liar-raw"),
        help="fine-tune RoBERTa by the L-Defense paper's recipe, on that set's official layout",
    )
    train.add_argument("--rows", type=int, help="with --preset: use only this many claims")
    train.add_argument("--encoder", metavar="MODEL", help="with --preset: in place of RoBERTa")

    measure = _command(commands, "eval", "measure accuracy on held-out data", MEASURES)
    measure.add_argument("--weights", type=Path, help="default: the shipped weights")
    measure.add_argument("--plot", type=Path, metavar="FILE", help="draw the judge's errors")
    measure.add_argument("--sample", type=int, default=20, help="claims for writers; default: 20")
    measure.add_argument(
        "--grade",
        action="store_true",
        help="score explanations on the paper's four scales, through [rationale]'s endpoint",
    )
    measure.add_argument(
        "--file",
        type=Path,
        nargs="+",
        help="instead, score [judge]'s language model beside the built-in judge, on batch rows "
        "that have a label",
    )
    measure.add_argument("--rows", type=int, help="with --file: a random draw of this many")
    measure.add_argument("--fit", action="store_true", help="with --file: find judge.thresholds")
    measure.add_argument("--date-order", choices=("mdy", "dmy"), help="with --file: as for check")


def _command(commands: Any, name: str, purpose: str, parts: tuple[str, ...]) -> Any:
    parser = commands.add_parser(name, help=purpose, description=purpose)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts, help="default: all")
    parser.add_argument(
        "--data",
        type=Path,
        default=Path("../shared/data"),
        help="the data sets, laid out as docs/training.md says; default: ../shared/data",
    )
    parser.add_argument(
        "--sayings",
        type=Path,
        metavar="FILE",
        help='instead, Ex-Entity alone, on rows about official_posts/ with a claim ("X said…"), '
        "true (true or false), split (fit or test) and optionally kind",
    )
    parser.add_argument("--cache", type=Path, help="model outputs; default: in the data directory")
    parser.add_argument("--config", type=Path, metavar="FILE", default=argparse.SUPPRESS)
    command = f"bot.cli.training.commands:run_{name}"
    parser.set_defaults(run=lambda args: pkgutil.resolve_name(command)(args))
    return parser
