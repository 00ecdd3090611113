import shutil

import pytest
from aiohttp.test_utils import TestClient, TestServer
from playwright.async_api import async_playwright

from bot.pages.server import site
from tests.bot.court.scene import MOD

QUIET = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


@pytest.fixture
async def client(court):
    """The pages of a court whose server has turned them on."""
    await court.moderation.configure(MOD, pages=True)
    async with TestClient(TestServer(site(court.db, court.settings, court.clock))) as client:
        yield client


@pytest.fixture
async def tab():
    """A phone's browser. Afterwards: nothing broke the policy, opened a dialog or left loopback."""
    found = (shutil.which(name) for name in ("chromium", "chromium-browser", "google-chrome"))
    if not (path := next(filter(None, found), None)):
        pytest.skip("No Chromium is on PATH. On Debian: apt-get install chromium")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=path, args=QUIET)
        page = await browser.new_page(viewport={"width": 360, "height": 740})
        page.set_default_timeout(120_000)
        troubles, asked = [], []
        page.on("console", lambda said: said.type == "error" and troubles.append(said.text))
        page.on("dialog", lambda dialog: troubles.append(dialog.message) or dialog.dismiss())
        page.on("request", lambda request: asked.append(request.url))
        yield page
        await browser.close()
    assert troubles == []
    assert all(url.startswith(("http://127.0.0.1:", "file:", "data:")) for url in asked)
