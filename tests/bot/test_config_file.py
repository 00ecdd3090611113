import tomllib
from pathlib import Path

from bot.settings import Settings, load

CONFIG = Path(__file__).parents[2] / "config.toml"


def test_the_file_lists_every_key_with_its_default():
    assert tomllib.loads(CONFIG.read_text("utf-8")) == Settings().model_dump(mode="json")


def test_every_key_has_a_comment():
    lines = CONFIG.read_text("utf-8").splitlines()
    keys = [n for n, line in enumerate(lines) if " = " in line and not line.startswith("#")]
    assert keys and all(lines[n - 1].startswith("# ") for n in keys)


def test_the_file_loads_when_saved_on_windows(tmp_path):
    edited = CONFIG.read_text("utf-8").replace('data_dir = ""', r"data_dir = 'C:\Users\Zoë\data'")
    (tmp_path / "config.toml").write_text(edited, "utf-8-sig", newline="\r\n")
    settings = load(tmp_path / "config.toml")
    assert settings.storage.data_dir == r"C:\Users\Zoë\data"
    assert settings.sources == Settings().sources
