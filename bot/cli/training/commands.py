"""What `train` and `eval` do."""

import argparse
import asyncio
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import aiohttp

from bot.cli.training import arguments, counsel, exfake
from bot.settings import Secrets, Settings, load
from pipeline.defense.sites import RATINGS
from pipeline.defense.writers import OpenAIWriter, WriterError, build_writer
from pipeline.evaluation import explanations, protection, scorecard, verdicts, worthiness
from pipeline.evaluation.ablation import ablation
from pipeline.evaluation.explanations import Ask, Write
from pipeline.evaluation.plots import draw
from pipeline.limits import Refused
from pipeline.models import WEIGHTS, Models
from pipeline.training import (
    accusations,
    classifier,
    clauses,
    corpora,
    decision,
    followups,
    kinds,
    multilingual,
    paper,
    reader,
)
from pipeline.training.cases import study
from pipeline.training.lessons import lessons
from pipeline.training.sites import write_ratings
from pipeline.training.table import Table
from pipeline.training.worthiness import train as train_worthiness


def run_train(args: argparse.Namespace) -> int:
    settings = load(args.config)
    if args.preset:
        print(_reproduce(args, settings))
        return 0
    # Later parts read earlier ones, so the folder starts as a whole set.
    args.out.mkdir(parents=True, exist_ok=True)
    for shipped in WEIGHTS.glob("*.safetensors"):
        if not (args.out / shipped.name).exists():
            shutil.copy(shipped, args.out)
    if args.sayings:
        models = _models(args, settings, args.out)
        weight = exfake.train_entity(args.sayings, args.data, args.out, models)
        print(f"Ex-Entity's weight is {weight:.2f}, in {args.out}.")
        return 0
    for part in sorted(set(args.only), key=arguments.WEIGHTS.index):
        print(f"Training {part}.", file=sys.stderr)
        # Loaded anew, or a later part would be fitted on the weights that an earlier one replaced.
        _train(part, args.data, args.out, _models(args, settings, args.out), args.seed)
    print(f"Weights are in {args.out}. Measure them with `eval --weights`.", file=sys.stderr)
    return 0


def _train(part: str, data: Path, out: Path, models: Models, seed: int) -> None:
    match part:
        case "claims":
            train_worthiness(data, out, models)
        case "clauses":
            clauses.train(data, out, models)
        case "accusations":
            accusations.train(data, out, models)
        case "followups":
            print(followups.train(out, models))
        case "multilingual":
            print(multilingual.train(data, out, models))
        case "sites":
            write_ratings(data, out / RATINGS.name)
        case "kinds":
            print(kinds.train(data, out, models))
        case "reader":
            reader.train(list(lessons(data, models, seed)), models, out, seed)
        case "matching":
            exfake.train(data, out, models)
        case "defense":
            print(classifier.train(study(data, models, seed), data, out, models, seed))
        case "decision":
            decision.train([exfake.replay_rows(data, models)], out)


def run_eval(args: argparse.Namespace) -> int:
    if args.file:
        return asyncio.run(counsel.measure(args, load(args.config)))
    if args.fit or args.rows:
        raise Refused("--fit and --rows need --file, with labelled claims.")
    for table in _tables(args, load(args.config)):
        print(table)
    return 0


def _tables(args: argparse.Namespace, settings: Settings) -> Iterator[Table]:
    data, only = args.data, set(args.only)
    models = _models(args, settings, args.weights or WEIGHTS)
    if args.sayings:
        yield exfake.entity(args.sayings, data, models)
        return
    if "claims" in only:
        yield worthiness.measure(data, models)
    if "accusations" in only:
        yield protection.measure(data, models)
    if "followups" in only:
        yield followups.measure(data, models)
    for name in ("matching", "source", "replay"):
        if name in only:
            yield from getattr(exfake, name)(data, models)
    if "reader" in only:
        yield scorecard.stances(data, models)
    if "others" in only:
        yield verdicts.other_sets(data, models)
    if not only & {"judge", "histories", "ablations", "writers"}:
        return
    snopes, politifact = verdicts.multifc(data, models)
    if args.plot:
        draw(snopes + politifact, args.plot)
    if "judge" in only:
        yield scorecard.scorecard(
            scorecard.everyday(data, models) | {"MultiFC": snopes + politifact}
        )
    if only & {"judge", "histories"}:
        informed = None
        if "histories" in only:
            informed = verdicts.with_histories(politifact, data, models, exfake.lookups(models))
        yield verdicts.headline(snopes, politifact, informed)
    if "ablations" in only:
        yield ablation(data, models)
    if "writers" in only:
        sample = explanations.sampled(snopes + politifact, args.sample)
        with _writers(settings) as (writers, ask):
            yield explanations.compare(sample, writers, ask if args.grade else None, models)


def _models(args: argparse.Namespace, settings: Settings, weights: Path) -> Models:
    if not args.data.is_dir():
        raise Refused(f"{args.data} is not a folder. Name the data sets' folder with --data.")
    return Models(cache=args.cache or settings.storage.directory / "features", weights=weights)


@contextmanager
def _writers(settings: Settings) -> Iterator[tuple[dict[str, Write], Ask]]:
    """The quoted writer and the configured one, and the endpoint, as blocking functions."""

    async def connect() -> aiohttp.ClientSession:
        return aiohttp.ClientSession()

    def blocking(name: str) -> Write:
        writer = build_writer(settings.rationale.model_copy(update={"writer": name}), session, key)
        return lambda brief: runner.run(writer.write(brief))

    key = Secrets.from_environment().openai_key
    with asyncio.Runner() as runner:
        session = runner.run(connect())
        endpoint = OpenAIWriter(settings.rationale, session, key)
        try:
            names: list[str] = ["quoted", settings.rationale.writer]
            writers = {name: blocking(name) for name in names}
            yield writers, lambda messages: runner.run(endpoint.complete(messages))
        except WriterError as error:
            raise Refused(f"{error} Check the [rationale] settings.") from error
        finally:
            runner.run(session.close())


def _reproduce(args: argparse.Namespace, settings: Settings) -> Table:
    recipe = paper.RECIPES[args.preset]
    if args.encoder:
        recipe = replace(recipe, extractor_model=args.encoder, defence_model=args.encoder)
    suffix = "" if args.preset == "rawfc" else ".json"
    train, test = (
        corpora.official(args.data / f"{split}{suffix}")[: args.rows] for split in ("train", "test")
    )
    with _writers(settings) as (writers, _):
        write = writers[settings.rationale.writer]
        return paper.reproduce(recipe, train, test, write, args.out, args.seed)
