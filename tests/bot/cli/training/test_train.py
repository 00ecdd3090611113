from bot.cli import parser
from bot.cli.training import commands
from pipeline.models import READER_FILE


def test_what_reads_through_the_reader_is_fitted_on_the_new_one(tmp_path, monkeypatch):
    tuners, fitted = [], []

    def tune(lessons, models, out, seed):
        tuners.append(models)
        (out / READER_FILE).write_bytes(b"tuned")

    def fit(*arguments):
        [models] = [each for each in arguments if isinstance(each, commands.Models)]
        fitted.append((models.trained(READER_FILE).read_bytes(), models in tuners))

    monkeypatch.setattr(commands, "lessons", lambda *_: [])
    monkeypatch.setattr(commands, "study", lambda *_: [])
    monkeypatch.setattr(commands.reader, "train", tune)
    monkeypatch.setattr(commands.exfake, "train", fit)
    monkeypatch.setattr(commands.classifier, "train", fit)
    folders = [f"--{name}={tmp_path}" for name in ("data", "out", "cache")]
    args = parser.build().parse_args(["train", *folders, "--only", "matching", "defense", "reader"])
    args.config = None
    assert commands.run_train(args) == 0
    assert fitted == [(b"tuned", False)] * 2
