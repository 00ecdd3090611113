"""Keeps released names working where they were first offered."""

import inspect
import sys
from collections.abc import Callable, Sequence
from functools import partial, wraps
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

_RETIRED = """
    claims.phrases claims.questions
    defense.bench defense.casefile defense.estimate defense.grounds defense.parts defense.passages
    defense.rationale defense.signals defense.summary defense.views defense.wording
    evaluation.ablations training.calibration training.defense training.drills training.extractor
    training.matching training.neighbours
"""
MOVED = {f"pipeline.{name}": f"pipeline.retired.{name}" for name in _RETIRED.split()} | {
    "pipeline.evaluation.metrics": "pipeline.training.metrics",
    "pipeline.evaluation.table": "pipeline.training.table",
    "pipeline.models.encoders": "pipeline.models.loading",
    "pipeline.models.packed": "pipeline.retired.packed",
    "pipeline.models.encoders:BATCH": "pipeline.models.library:BATCH",
    "pipeline.models.encoders:MAX_TOKENS": "pipeline.models.plans:MAX_TOKENS",
    "pipeline.exfake.terms": "pipeline.text.terms",
    "pipeline.exfake.facts:caveat": "pipeline.retired.caveat:caveat",
    "pipeline.exfake.verifier": "pipeline.retired.verifier",
    "pipeline.training.matching:DUPLICATE": "pipeline.training.pairs:DUPLICATE",
    "bot.lab": "bot.cli.training.arguments",
    "bot.lab_exfake": "bot.cli.training.exfake",
    "bot.lab_work": "bot.cli.training.commands",
    "bot.gathering": "bot.evidence.gathering",
    "bot.outside": "bot.evidence.outside",
    "bot.official": "bot.evidence.official",
    "bot.polls": "bot.evidence.polls",
    "bot.probes": "bot.evidence.probes",
    "bot.reading": "bot.evidence.reading",
    "bot.known": "bot.evidence.known",
    "bot.outbox": "bot.court.outbox",
    "bot.cluster": "bot.workers.ray",
    "bot.workers:LocalWorkers": "bot.workers.local:LocalWorkers",
    "bot.discord.markup": "bot.discord.render.markup",
    "bot.discord.card": "bot.discord.render.card",
    "bot.discord.chart": "bot.discord.render.chart",
    "bot.discord.messages": "bot.discord.render.messages",
    "bot.discord.panels": "bot.discord.render.panels",
    "bot.discord.people": "bot.discord.views.people",
    "bot.discord.errors": "bot.discord.views.errors",
    "bot.discord.forms": "bot.discord.views.forms",
    "bot.discord.buttons": "bot.discord.views.buttons",
    "bot.discord.asking": "bot.discord.commands.asking",
    "bot.discord.reading": "bot.discord.commands.incoming",
    "bot.discord.members": "bot.discord.commands.members",
    "bot.discord.moderators": "bot.discord.commands.moderators",
    "bot.court.docket": "bot.court.requests",
    "bot.court.caseload": "bot.court.rechecks",
    "bot.court.hearing": "bot.court.checker",
    "bot.court.pump": "bot.court.queue",
    "bot.terminal.printing": "pipeline.text.printing",
    "bot.x.desk": "bot.x.drafting",
    "bot.x.line": "bot.x.transport",
    "storage.letters": "storage.outbox",
    "bot.court.checker:Hearing": "Checker",
    "bot.court.histories:Histories.enter(heard)": "checked",
    "bot.court.intake:Intake.__init__(hearing)": "checker",
    "bot.court.outbox:Outbox.pumps": "queues",
    "bot.court.queue:Pump": "WorkQueue",
    "bot.court.rationales:Rationales.pump": "queue",
    "bot.court.rechecks:Caseload": "Rechecks",
    "bot.court.rechecks:Rechecks.__init__(hearing)": "checker",
    "bot.court.rechecks:Rechecks.pump": "queue",
    "bot.court.requests:Docket": "RequestHandler",
    "bot.court.requests:READING_LASTS": "PARSED_LASTS",
    "bot.court.requests:RequestHandler.__init__(caseload)": "rechecks",
    "bot.court.requests:RequestHandler.pump": "queue",
    "bot.court.rulings:RulingWatch.pump": "queue",
    "bot.court.turns:Rota": "FairOrder",
    "bot.discord.client:CourtBot.courier": "adapter",
    "bot.discord.delivery:Courier": "DiscordAdapter",
    "bot.evidence.reading:Reading": "AttachmentReader",
    "bot.files.claims:Case": "BatchRow",
    "bot.x.client:XClient.__init__(db)": "store=storage.xstore:XStore",
    "bot.x.client:XClient.line": "transport",
    "bot.x.commands:Commands.__init__(desk)": "drafter",
    "bot.x.drafting:Desk": "Drafter",
    "bot.x.inbox:Inbox.__init__(desk)": "drafter",
    "bot.x.retention:held_about(db)": "store=storage.xstore:XStore",
    "bot.x.transport:Line": "Transport",
    "bot.x.transport:Pause": "Backoff",
    "bot.x.transport:Transport.pauses": "backoffs",
    "bot.x.trouble:Diagnosis.__init__(pause)": "backoff",
    "bot.x.trouble:Diagnosis.pause": "backoff",
    "pipeline.training.replay:Hearing": "Snapshot",
    "pipeline.training.replay:hearings": "snapshots",
    "pipeline.training.replay:scores(hearing)": "snapshot",
    "storage.cases:Cases.reheard": "rechecked",
    "storage.outbox:Letter": "StoredNotice",
    "storage.outbox:Letters": "StoredNotices",
    "storage.personal:PersonalData.expire(readings_before)": "parsed_before",
    "storage.records:Reading": "ParsedRequest",
    "storage.requests:Filed.__init__(reading)": "parsed",
    "storage.requests:Filed.reading": "parsed",
    "storage.requests:Requests.finish(reading)": "parsed",
    "storage.requests:Requests.remember(reading)": "parsed",
}
"""What was released, and what it is today. In a key, only the last name is the old one.

module                   where it went; if it still exists, where the names that it lost went
module:name              the new name, or `module:name`
module:Class.attribute   the new name
module:function(keyword) the new keyword, or `keyword=module:Class` if the old value needs wrapping
"""
_MODULES = {key.partition(":")[0] for key in MOVED}


def install() -> None:
    sys.meta_path.insert(0, _Finder())


class _Finder(MetaPathFinder):
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if name not in _MODULES:
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None)
        spec.loader = _Living(name, spec.origin) if spec.origin else _Gone()
        return spec


class _Gone(Loader):
    def exec_module(self, module: ModuleType) -> None:
        # The very module and not a copy, so that setting a name through the old path has effect.
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


class _Living(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        vars(module)["__getattr__"] = partial(_found, self.name)
        for key, new in MOVED.items():
            home, _, old = key.partition(":")
            path, _, keyword = old.removesuffix(")").partition("(")
            inside, _, name = path.rpartition(".")
            if home != self.name or not (inside or keyword):
                continue
            owner = attrgetter(inside)(module) if inside else module
            if keyword:
                setattr(owner, name, _also_taking(getattr(owner, name), keyword, new))
            else:
                setattr(owner, name, vars(owner).get(new) or _forwarded(new))


def _found(module: str, name: str) -> object:
    if new := MOVED.get(f"{module}:{name}"):
        return resolve_name(new if ":" in new else f"{module}:{new}")
    # Tools probe every module for private names, which must not load the retired code.
    if name.startswith("_") or module not in MOVED:
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return getattr(import_module(MOVED[module]), name)


def _forwarded(name: str) -> property:
    return property(attrgetter(name), lambda self, value: setattr(self, name, value))


def _also_taking(function: Callable[..., Any], old: str, change: str) -> Callable[..., Any]:
    new, _, wrapper = change.partition("=")
    signature = inspect.signature(function)

    @wraps(function)
    def call(*args: object, **keywords: object) -> Any:
        if old in keywords:
            keywords[new] = keywords.pop(old)
        if not wrapper:
            return function(*args, **keywords)
        bound, kind = signature.bind(*args, **keywords), resolve_name(wrapper)
        if not isinstance(bound.arguments[new], kind):
            bound.arguments[new] = kind(bound.arguments[new])
        return function(*bound.args, **bound.kwargs)

    added = inspect.Parameter(old, inspect.Parameter.KEYWORD_ONLY, default=None)
    parameters = sorted([*signature.parameters.values(), added], key=attrgetter("kind"))
    vars(call)["__signature__"] = signature.replace(parameters=parameters)
    return call
