import csv
import io
import json
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

RATED = "Wind turbine noise causes cancer."


def test_a_running_bot_is_steered_from_outside_and_stops_cleanly(cli, tmp_path, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    Path("config.toml").write_text(f"[pages]\nserve = true\nport = {port}\n")
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-m", "bot", "run"], encoding="utf-8", **pipes) as bot:

        def say(line):
            print(line, file=bot.stdin, flush=True)
            return next(line for line in bot.stdout if line.strip())

        try:
            assert say(RATED).startswith("#1 Pants on Fire")
            assert any(line.startswith("Confidence") for line in bot.stdout)
            with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/") as front:
                assert RATED in front.read().decode()

            second = cli("run")
            assert second.status == 1 and "already running" in second.err
            assert "Pants on Fire" in cli("check", RATED).out

            assert cli("pause").status == 0
            assert "paused" in say(RATED)
            assert cli("resume").status == 0
            assert say(RATED).startswith("#2 Pants on Fire")

            rows = csv.DictReader(io.StringIO(cli("export").out.removeprefix("\ufeff")))
            assert [(row["id"], row["claim"]) for row in rows] == [("1", RATED), ("2", RATED)]
            assert cli("export", "--since", "2999-01-01", "--format", "jsonl").out == ""
            assert cli("export", "reviews.jsonld").err.startswith("Exported 0 checks.\nOnly")
            assert json.loads(Path("reviews.jsonld").read_text())["@graph"] == []

            Path("restored").mkdir()
            assert cli("backup", "restored/claimcourt.db").status == 0
            assert "exists already" in cli("backup", "restored/claimcourt.db").err

            bot.send_signal(signal.SIGTERM)
            assert bot.wait(60) == 0
            assert "Traceback" not in bot.stderr.read()
        finally:
            bot.kill()
    monkeypatch.setenv("CLAIMCOURT_DATA_DIR", str(tmp_path / "restored"))
    assert len(cli("export", "--format", "jsonl").out.splitlines()) == 2
