"""Logs on stderr, as text or JSON, with secrets and terminal control codes kept out."""

import datetime as dt
import json
import logging
import os
import re
from urllib.parse import quote

from pipeline.text.printing import printable

_OURS = ("bot", "pipeline", "storage")
_SECRET_NAME = re.compile(r"CLAIMCOURT_\w*(TOKEN|KEY|SECRET)")
_STANDARD = {*vars(logging.makeLogRecord({})), "message", "asctime", "taskName"}


def redacted(text: str) -> str:
    """The text without the value of any secret in the environment, plain or inside a URL."""
    values = (value.strip() for name, value in os.environ.items() if _SECRET_NAME.fullmatch(name))
    # Longest first: one secret may contain another.
    for secret in sorted(filter(None, values), key=len, reverse=True):
        for form in (secret, quote(secret, safe="", errors="replace")):
            text = text.replace(form, "[secret]")
    return text


class Formatter(logging.Formatter):
    """What a call passes as `extra` becomes fields of the entry."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = dt.datetime.fromtimestamp(record.created, dt.UTC).isoformat(timespec="milliseconds")
        message = redacted(record.getMessage())
        fields = {
            name: value if isinstance(value, int | float) else redacted(str(value))
            for name, value in vars(record).items()
            if name not in _STANDARD
        }
        trace = redacted(self.formatException(record.exc_info)) if record.exc_info else ""
        if self._as_json:
            entry = {"time": time, "level": record.levelname.lower(), "logger": record.name}
            entry |= {"message": message} | ({"exception": trace} if trace else {})
            return json.dumps(fields | entry)
        pairs = (f"{name}={value}" for name, value in fields.items())
        # One line, so that a user's text cannot forge an entry.
        line = printable(" ".join([time, record.levelname, f"{record.name}:", message, *pairs]))
        return "\n    ".join([line, *map(printable, trace.splitlines())])


def configure(level: str, as_json: bool = False) -> None:
    """`level` is for Claimcourt's own loggers.

    Libraries log only warnings: below that they print headers, tokens and people's messages.
    """
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json))
    number = logging.getLevelNamesMapping()[level.upper()]
    logging.basicConfig(level=max(number, logging.WARNING), handlers=[handler], force=True)
    logging.captureWarnings(True)
    # These call it an error when a job is cancelled at shutdown, or a user's page has no text.
    for name in ("apscheduler", "trafilatura"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    # It has a handler of its own, and would say everything twice.
    logging.getLogger("huggingface_hub").propagate = False
    for name in _OURS:
        logging.getLogger(name).setLevel(number)
