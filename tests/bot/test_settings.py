import datetime as dt
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.settings import Secrets, Settings, SettingsError, load
from bot.settings.section import parse_duration, spell_duration

STEPS = '# Délais\n[schedule]\nsteps = ["0s", "30m", "2d"]\n'


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Path("config.toml")


def test_with_no_file_every_key_has_its_default(config):
    assert load() == Settings()
    with pytest.raises(SettingsError, match="No such file"):
        load(config)


def test_a_file_saved_on_windows_loads(config):
    config.write_text(STEPS, "utf-8-sig", newline="\r\n")
    assert load().schedule.steps[1:] == (dt.timedelta(minutes=30), dt.timedelta(days=2))


def test_a_file_in_another_encoding_is_named_as_such(config):
    config.write_text(STEPS, "utf-16")
    with pytest.raises(SettingsError, match="Save it as UTF-8"):
        load()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[schedule]\nstep = ["0s"]', "schedule.step is not a setting. Did you mean steps?"),
        ("[worker]", "worker is not a setting. Did you mean workers?"),
        ('[schedule]\nsteps = ["0s", "2h", "1h"]', "schedule.steps must be three rising delays"),
        ("[schedule]\nreopen = 30", "schedule.reopen must be a number and a unit"),
        ('[legitimacy]\nmembers = "all"', "legitimacy.members must be 'opt-in', 'everyone' or"),
        ("[workers]\nqueue = 0", "workers.queue must be greater than or equal to 1"),
        ("[x.prices]\nreplies = 1", "x.prices.replies is not a setting. Did you mean reply?"),
        ('storage = "here"', "storage must be a section"),
        ('[storage]\ndata_dir = "C:\\Users\\me"', "'single quotes'"),
        ('[discord]\ntoken = "hunter2"', "come from the environment"),
    ],
)
def test_a_mistake_is_named(config, text, message):
    config.write_text(text)
    with pytest.raises(SettingsError) as raised:
        load()
    assert str(raised.value).startswith("config.toml") and message in str(raised.value)
    assert "hunter2" not in str(raised.value)


def test_the_environment_moves_the_data(monkeypatch, tmp_path):
    storage = Settings.model_validate({"storage": {"data_dir": "/srv/court"}}).storage
    assert storage.database.parent == tmp_path / "data"
    monkeypatch.delenv("CLAIMCOURT_DATA_DIR")
    assert storage.directory == Path("/srv/court")


def test_secrets_cannot_be_printed(monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_DISCORD_TOKEN", "hunter2\n")
    secrets = Secrets.from_environment()
    assert secrets.discord_token == "hunter2" and "hunter2" not in repr(secrets)


@given(st.integers(0, 99_999), st.sampled_from("dhms"))
def test_a_duration_reads_back_as_it_is_spelt(count, unit):
    duration = parse_duration(f"{count}{unit}")
    assert parse_duration(spell_duration(duration)) == duration
