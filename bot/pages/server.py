"""The pages over HTTP. Nothing here writes, or loads a model."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from http import HTTPStatus

from aiohttp import web
from aiohttp.typedefs import Handler

from bot.court.types import Clock, utc_now
from bot.pages import search
from bot.pages.checks import Check
from bot.pages.render import POLICY, templates
from bot.pages.trends import most_asked
from bot.settings import Settings
from pipeline.limits import Refused
from storage.catalogue import WEB, Catalogue, Query
from storage.database import Database, StorageError

log = logging.getLogger(__name__)

RESULTS = 10
AT_ONCE = 32
_HEADERS = {
    "Content-Security-Policy": f"{POLICY}; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    # An erased page must not live on in a cache.
    "Cache-Control": "no-store",
    "Server": "Claimcourt",
}
_MISSING = "There is no page here. The address may be mistyped, or its check removed or expired."
_BUSY = "The pages cannot be read just now. Please try again in a moment."


@asynccontextmanager
async def serving(settings: Settings, clock: Clock = utc_now) -> AsyncIterator[None]:
    """It has its own connection, so that readers never hold up the bot's queries."""
    host, port = settings.pages.host, settings.pages.port
    async with AsyncExitStack() as stack:
        db = await Database.open(settings.storage.database)
        stack.push_async_callback(db.close)
        # No access log: it would hold readers' addresses beside what they searched for.
        runner = web.AppRunner(site(db, settings, clock), access_log=None, shutdown_timeout=1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError:
            raise Refused(
                f"Cannot serve the pages on {host}, port {port}. The port is taken or reserved, "
                "or that is not this machine's address: see pages.port and pages.host."
            ) from None
        yield


def site(db: Database, settings: Settings, clock: Clock) -> web.Application:
    pages = _Pages(db, settings, clock)
    app = web.Application(middlewares=[pages.guarded])
    app.router.add_get("/", pages.front)
    app.router.add_get("/search", pages.search)
    app.router.add_get("/checks/{address}", pages.check)
    return app


class _Pages:
    def __init__(self, db: Database, settings: Settings, clock: Clock) -> None:
        self._catalogue = Catalogue(db)
        self._templates = templates(settings)
        self._clock = clock
        self._places = asyncio.Semaphore(AT_ONCE)

    @web.middleware
    async def guarded(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if self._places.locked():
                return await self._trouble(request, HTTPStatus.SERVICE_UNAVAILABLE, _BUSY)
            async with self._places:
                return await handler(request)
        except web.HTTPNotFound:
            return await self._trouble(request, HTTPStatus.NOT_FOUND, _MISSING)
        except Refused as refusal:
            return await self._trouble(request, HTTPStatus.BAD_REQUEST, str(refusal))
        except StorageError as error:
            log.error("A page could not be read. %s", error)
            return await self._trouble(request, HTTPStatus.SERVICE_UNAVAILABLE, _BUSY)

    async def front(self, request: web.Request) -> web.Response:
        latest = await self._catalogue.checks(WEB, Query(), RESULTS + 1)
        return await self._page(
            request,
            "front",
            trends=await most_asked(self._catalogue, self._clock()),
            latest=[Check.of(stored) for stored in latest[:RESULTS]],
            more=len(latest) > RESULTS,
        )

    async def search(self, request: web.Request) -> web.Response:
        form = search.Search.read(request.query)
        # One more than is shown tells whether there is a next page.
        wanted = form.query, RESULTS + 1, (form.page - 1) * RESULTS
        found: dict[str, list[object]] = {}
        if form.kind != "rulings":
            found["checks"] = [*map(Check.of, await self._catalogue.checks(WEB, *wanted))]
        if form.kind != "checks":
            found["rulings"] = [*await self._catalogue.rulings(*wanted)]
        return await self._page(
            request, "search", form=form, choices=search, found=found, shown=RESULTS
        )

    async def check(self, request: web.Request) -> web.Response:
        address = request.match_info["address"]
        if not address.isalnum() or not (stored := await self._catalogue.page(address)):
            raise web.HTTPNotFound
        return await self._page(request, "check", check=Check.of(stored))

    async def _trouble(self, request: web.Request, status: HTTPStatus, text: str) -> web.Response:
        response = await self._page(request, "trouble", heading=status.phrase, text=text)
        response.set_status(status)
        return response

    async def _page(self, request: web.Request, name: str, **values: object) -> web.Response:
        # Links are relative, so that a proxy can put the pages under any path.
        root = "../" * (request.rel_url.raw_path.count("/") - 1) or "./"
        html = await asyncio.to_thread(
            lambda: self._templates.get_template(f"{name}.html").render(values, root=root)
        )
        return web.Response(text=html, content_type="text/html", headers=_HEADERS)
