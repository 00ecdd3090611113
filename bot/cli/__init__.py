"""The `claimcourt` command. Results go to stdout; progress, logs and errors go to stderr."""

import argparse
import asyncio
import atexit
import gc
import io
import logging
import os
import pkgutil
import sys
from collections.abc import Sequence

from bot.cli import parser
from bot.cli.opening import quiet_libraries
from bot.ops import logs
from bot.ops.instance import is_running
from bot.settings import SettingsError, load
from bot.settings.court import WorkerSettings
from pipeline.limits import Refused
from pipeline.text.printing import printable
from storage.database import StorageError

log = logging.getLogger(__name__)


def main(argv: Sequence[str] | None = None) -> int:
    """The exit status is 0 for success, 1 for a refusal or a failure, 2 for a mistyped command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", line_buffering=True)
    commands = parser.build()
    args = commands.parse_args(argv, argparse.Namespace(config=None, no_web=False))
    if args.command is None:
        commands.print_help(sys.stderr)
        return 2
    if args.command != "run":
        _collect_less()
    if args.no_web:
        os.environ["CLAIMCOURT_NO_WEB"] = "1"
    try:
        return _dispatch(args)
    except (Refused, SettingsError, StorageError) as error:
        _complain(str(error))
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would try to flush again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        _complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except KeyboardInterrupt:
        _complain("Interrupted.")
        return 130
    except Exception:
        log.exception("This is a bug in Claimcourt. Please report it with the lines below.")
    return 1


def _collect_less() -> None:
    """Searching the libraries' millions of objects for garbage costs a second at start and exit."""
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)


def _dispatch(args: argparse.Namespace) -> int:
    logs.configure("warning")
    if "handler" not in args:
        quiet_libraries()
        return int(args.run(args))
    settings = load(args.config)
    if args.command == "run" or settings.ops.log_level == "debug":
        logs.configure(settings.ops.log_level, as_json=settings.ops.log_format == "json")
    if args.command != "run" and is_running(settings.storage.directory):
        # The bot's Ray actors may hold every core of the cluster.
        settings = settings.model_copy(update={"workers": WorkerSettings()})
    return int(asyncio.run(pkgutil.resolve_name(args.handler)(args, settings)))


def _complain(message: str) -> None:
    for line in logs.redacted(message).splitlines():
        print(f"claimcourt: {printable(line)}", file=sys.stderr)
