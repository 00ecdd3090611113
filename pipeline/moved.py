"""Keeps released names importable from the modules that first offered them."""

import sys
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

_RETIRED = """
    defense.bench defense.casefile defense.estimate defense.grounds defense.parts defense.passages
    defense.rationale defense.signals defense.summary defense.views defense.wording
    evaluation.ablations training.calibration training.defense training.drills training.extractor
"""
MOVED = {f"pipeline.{name}": f"pipeline.retired.{name}" for name in _RETIRED.split()} | {
    "bot.lab": "bot.cli.training.arguments",
    "bot.lab_exfake": "bot.cli.training.exfake",
    "bot.lab_work": "bot.cli.training.commands",
}
"""For each released module, where to look for a name that it no longer has."""


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in MOVED:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Living(name, spec.origin) if spec.origin else _Gone()
        return spec


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        home = import_module(MOVED[module.__name__])
        vars(module).update({k: v for k, v in vars(home).items() if not k.startswith("__")})


class _Living(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_found, module.__name__)


def _found(module: str, name: str) -> object:
    # Tools probe every module for private names, which must not load the retired code.
    if name.startswith("_"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return getattr(import_module(MOVED[module]), name)
