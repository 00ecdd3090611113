"""Resident memory over a long batch, with ten times PolitiFact's rulings in the index. Linux only.

python -m benchmarks.memory ../shared/data
"""

import argparse
import asyncio
import os
import re
import subprocess
import sys
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.settings import Settings
from pipeline.models import Models
from pipeline.training import checkthat
from pipeline.training.table import Table


def megabytes(figure: str, process: int | str = "self") -> int:
    """Unlike getrusage's peak, VmHWM does not carry over from the parent process."""
    status = Path(f"/proc/{process}/status").read_text()
    return int(re.findall(rf"{figure}:\s+(\d+)", status)[0]) // 1024


def main() -> None:
    from benchmarks.index import build

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--checks", type=int, default=2000)
    parser.add_argument("--cache", type=Path, help="a folder that keeps the rulings' embeddings")
    options = parser.parse_args()
    checks = list(checkthat.politifact(options.data).values())
    rows = []
    with TemporaryDirectory() as folder:
        os.environ.update(CLAIMCOURT_DATA_DIR=folder, CLAIMCOURT_NO_WEB="1")
        builder = Models(cache=options.cache or Path(folder) / "cache")
        asyncio.run(build(Settings().storage.database, checks, 10, builder))
        batch = Path(folder) / "claims.jsonl"
        with (options.data / "multifc/snopes-train.jsonl").open("rb") as lines:
            # A few more, so that the process is still there for the last reading.
            batch.write_bytes(b"".join(islice(lines, options.checks + 5)))
        command = [sys.executable, "-m", "bot", "check", "--batch", batch, "--format", "json"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as run:
            for done, _ in enumerate(run.stdout, 1):
                if done % (options.checks // 8) == 0:
                    rows.append([done, megabytes("VmRSS", run.pid), megabytes("VmHWM", run.pid)])
    print(Table("Memory", ["Checks", "Resident, MB", "Peak, MB"], rows))


if __name__ == "__main__":
    main()
