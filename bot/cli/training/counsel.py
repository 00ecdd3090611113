"""`eval --file`: the operator's language model beside the built-in judge, on labelled claims."""

import argparse
import random

from tqdm import tqdm

from bot.cli.opening import quiet_libraries
from bot.cli.trials import tried
from bot.court.counsel import Recall
from bot.court.factory import open_court
from bot.files.labelled import read_labelled
from bot.settings import Settings
from bot.settings.court import WorkerSettings
from pipeline.counsel.reply import Unanswered
from pipeline.evaluation.counsel import comparison, fitted
from pipeline.limits import Refused
from pipeline.models import WEIGHTS, Models

_FEW = 200


async def measure(args: argparse.Namespace, settings: Settings) -> int:
    examples = [each for path in args.file for each in read_labelled(path, args.date_order)]
    if args.rows is not None and args.rows < len(examples):
        examples = random.Random(0).sample(examples, max(args.rows, 0))
    if not examples:
        raise Refused("There are no labelled claims to measure.")
    cache = args.cache or settings.storage.directory / "features"
    models = Models(cache=cache, weights=args.weights or WEIGHTS)
    judge = settings.judge.model_copy(update={"thresholds": (0, 0, 0)} if args.fit else {})
    settings = settings.model_copy(update={"workers": WorkerSettings(), "judge": judge})
    quiet_libraries()
    async with open_court(settings, models) as court:
        try:
            trials = [await tried(e, court, Recall.ALL) for e in tqdm(examples, disable=None)]
        except Unanswered as error:
            raise Refused(f"{error} The replies so far are kept for the next run.") from None
    model, used = court.counsel.terms.model, court.counsel.used
    if not args.fit:
        print(comparison(trials, model, used))
        return 0
    thresholds = fitted(trials)
    print(comparison([trial.under(thresholds) for trial in trials], model, used))
    print(f"For [judge] in config.toml:\n\nthresholds = {list(thresholds)}\n")
    few = f", and fit on {_FEW} or more" if len(trials) < _FEW else ""
    print(f"The figures above flatter them. Measure them on other claims{few}.")
    return 0
