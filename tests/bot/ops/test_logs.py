import json
import logging
import sys

import pytest

from bot.ops.logs import Formatter, configure

SECRET = "s3cr3t/with+signs"


def formatted(as_json, message, *args, **extra):
    record = logging.LogRecord("bot.x", logging.ERROR, "", 0, message, args, sys.exc_info())
    vars(record).update(extra)
    return Formatter(as_json).format(record)


@pytest.mark.parametrize("as_json", [False, True])
def test_a_secret_reaches_no_part_of_an_entry(monkeypatch, as_json):
    monkeypatch.setenv("CLAIMCOURT_GOOGLE_KEY", SECRET + "\n")
    try:
        raise OSError(f"GET /search?key={SECRET.replace('/', '%2F').replace('+', '%2B')}")
    except OSError:
        entry = formatted(as_json, "Key %s failed", SECRET, header=f"Bearer {SECRET}")
    assert "s3cr3t" not in entry and entry.count("[secret]") == 3


def test_a_users_text_cannot_forge_an_entry():
    assert "\n" not in formatted(False, "Draft: %s", "a\n2026 ERROR forged").partition("forged")[0]
    entry = json.loads(formatted(True, "Draft: %s", "a\nb", card=3))
    assert (entry["level"], entry["message"], entry["card"]) == ("error", "Draft: a\nb", 3)


def test_libraries_print_no_claim_or_header_even_when_debugging(monkeypatch, capsys):
    monkeypatch.setattr(logging.root, "handlers", [])
    try:
        configure("debug")
        for name in ("ddgs.ddgs", "primp", "tweepy.asynchronous.client", "discord.http", "bot.x"):
            logging.getLogger(name).info("Someone's words")
    finally:
        logging.captureWarnings(False)
        for name in ("bot", "pipeline", "storage"):
            logging.getLogger(name).setLevel(logging.NOTSET)
    (entry,) = capsys.readouterr().err.splitlines()
    assert "bot.x" in entry
