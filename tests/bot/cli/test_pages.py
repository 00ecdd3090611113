import asyncio
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest

from bot.cli.opening import ready_court
from bot.settings import load

RATED = "Wind turbine noise causes cancer."


async def save(text):
    async with ready_court(load(None)) as court:
        outcome = await court.check(text)
        return await court.saved.add(*outcome.claims, *outcome.judgements)


def test_a_saved_check_is_served_found_exported_and_unpublished(cli):
    saved = asyncio.run(save(RATED))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "The port is taken" in cli("serve", "--port", port).err

    def read(path):
        with build_opener(ProxyHandler({})).open(f"http://127.0.0.1:{port}/{path}") as response:
            return response.read().decode()

    command = [sys.executable, "-m", "bot", "serve", "--port", str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert f"http://127.0.0.1:{port}/" in server.stderr.readline()
            assert f"checks/{saved.page}" in read("search?q=turbines")
            [article] = re.findall("(?s)<article.*</article>", read(f"checks/{saved.page}"))
            assert "Pants on Fire" in article

            assert cli("export", "out.html", "--publisher", "Elmtown Post").status == 0
            exported = Path("out.html").read_text("utf-8")
            assert article in exported and "Elmtown Post</title>" in exported
            assert "never has a page" in cli("export", "out.html", "--private").err
            assert Path("out.html").read_text("utf-8") == exported

            assert cli("unpublish", f"https://checks.example.org/checks/{saved.page}").status == 0
            with pytest.raises(HTTPError, match="404"):
                read(f"checks/{saved.page}")
            assert "No page belongs" in cli("unpublish", saved.id).err
            server.send_signal(signal.SIGTERM)
            assert server.wait(30) == 0
        finally:
            server.kill()
