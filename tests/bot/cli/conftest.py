import logging
from typing import NamedTuple

import pytest

from bot.cli import main


class Result(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(warm_models, monkeypatch, capsys, tmp_path):
    """Runs the real command in this process, on the models that the tests share."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("bot.court.factory.Models", lambda: warm_models)
    monkeypatch.setattr(logging.root, "handlers", [])

    def run(*argv):
        try:
            status = main([str(arg) for arg in argv])
        except SystemExit as exit:
            status = exit.code
        return Result(status, *capsys.readouterr())

    yield run
    logging.captureWarnings(False)
    for name in ("bot", "pipeline", "storage"):
        logging.getLogger(name).setLevel(logging.NOTSET)
