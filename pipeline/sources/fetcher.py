"""HTTP for addresses that strangers choose: public hosts only, with time and size capped."""

import asyncio
import errno
import socket
from collections.abc import AsyncIterator, Callable, Collection, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import cached_property
from ipaddress import IPv6Address, ip_address, ip_network

import aiohttp
from aiohttp import AddrInfoType
from yarl import URL

from pipeline.limits import DOCUMENT_BYTES, IMAGE_BYTES, PAGE_BYTES
from pipeline.sources.charsets import decoded, opening
from pipeline.sources.documents.reading import MEDIA_TYPES

REDIRECTS = 5
_REDIRECTING = (301, 302, 303, 307, 308)
_PORTS = (80, 443)
# Outside 2000::/3 lie NAT64 and site-local addresses, and inside it 6to4 and Teredo. All can
# carry a private IPv4 address past `is_global`.
_UNICAST = ip_network("2000::/3")
_SPECIAL = tuple(map(ip_network, ("2002::/16", "2001::/32", "192.0.0.0/24", "192.88.99.0/24")))


class FetchError(Exception):
    """The message completes "Could not read that link: ...", and never repeats the request."""


class _Barred(OSError):
    pass


@dataclass(frozen=True, slots=True)
class Response:
    url: str
    """The address that answered, after redirects."""
    status: int
    headers: Mapping[str, str]
    content_type: str
    charset: str | None
    body: bytes

    def text(self) -> str:
        return decoded(self.body, self.charset)


def is_public(address: str) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        if not ip.ipv4_mapped and ip not in _UNICAST:
            return False
        ip = ip.ipv4_mapped or ip
    return ip.is_global and not ip.is_multicast and not any(ip in net for net in _SPECIAL)


def _public_socket(info: AddrInfoType) -> socket.socket:
    """Vet the address being connected to, which neither a literal nor a DNS trick can get round."""
    family, kind, protocol, _, address = info
    if not is_public(str(address[0])):
        raise _Barred(errno.EACCES, "it leads to a private or local address")
    if address[1] not in _PORTS:
        raise _Barred(errno.EACCES, "only the standard web ports are read")
    return socket.socket(family, kind, protocol)


class Fetcher:
    """`allowed` hosts ("host" or "host:port") skip the guard. Offline, only they are read."""

    def __init__(
        self, *, timeout: float, allowed: Collection[str] = (), contact: str = "", online: bool
    ) -> None:
        self.timeout = timeout
        self.online = online
        self._allowed = allowed
        self._agent = f"Claimcourt/0.1 ({contact or 'fact-checking bot'})"
        self._opened: list[aiohttp.ClientSession] = []

    async def get(
        self,
        url: str,
        *,
        headers: Mapping[str, str] | None = None,
        own: str = "",
        until: Callable[[str], object] = lambda url: False,
        skim: Collection[str] | None = None,
    ) -> Response:
        """Any status is a response. `own` is an address that the operator configured.

        Its origin may be private. A redirect away from it is guarded like any other link.
        A redirect to an address that `until` accepts is returned, not followed.
        With `skim`, only a body of those types is read, and a long one is cut, not refused.
        """
        with _explained(self.timeout):
            async with (
                asyncio.timeout(self.timeout),
                self._follow(URL(url), headers or {}, URL(own), until) as (target, reply),
            ):
                described = reply.status, reply.headers, reply.content_type, reply.charset
                return Response(str(target), *described, await _body(reply, skim))

    @asynccontextmanager
    async def stream(
        self, own: str, headers: Mapping[str, str], seconds: float
    ) -> AsyncIterator[aiohttp.ClientResponse]:
        """A long answer from the operator's address. `timeout` limits only each silence in it."""
        with _explained(self.timeout):
            async with (
                asyncio.timeout(seconds),
                self._follow(URL(own), headers, URL(own), lambda url: False) as (_, reply),
            ):
                yield reply

    async def close(self) -> None:
        for session in self._opened:
            await session.close()

    @asynccontextmanager
    async def _follow(
        self, url: URL, headers: Mapping[str, str], own: URL, until: Callable[[str], object]
    ) -> AsyncIterator[tuple[URL, aiohttp.ClientResponse]]:
        for _ in range(REDIRECTS + 1):
            session = self._session_for(url, own)
            async with session.get(url, headers=headers, allow_redirects=False) as reply:
                moved = reply.status in _REDIRECTING and "Location" in reply.headers
                target = url.join(URL(reply.headers["Location"])) if moved else url
                if not moved or until(str(target)):
                    yield target, reply
                    return
            # Headers may hold a key, which is for the first host alone.
            headers = headers if _same_origin(url, target) else {}
            url = target
        raise FetchError("it redirects too many times")

    def _session_for(self, url: URL, own: URL) -> aiohttp.ClientSession:
        if url.scheme not in ("http", "https") or not url.host:
            raise FetchError("it is not a web address")
        if url.host in self._allowed or f"{url.host}:{url.port}" in self._allowed:
            return self._open
        if not self.online:
            raise FetchError("the web is turned off here")
        return self._open if _same_origin(url, own) else self._guarded

    @cached_property
    def _guarded(self) -> aiohttp.ClientSession:
        return self._session(aiohttp.TCPConnector(socket_factory=_public_socket))

    @cached_property
    def _open(self) -> aiohttp.ClientSession:
        return self._session(aiohttp.TCPConnector())

    def _session(self, connector: aiohttp.TCPConnector) -> aiohttp.ClientSession:
        session = aiohttp.ClientSession(
            connector=connector,
            timeout=aiohttp.ClientTimeout(connect=self.timeout, sock_read=self.timeout),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": self._agent, "Accept-Language": "en"},
            # News sites' security policies outgrow the default of 8 kB.
            max_field_size=2**16,
        )
        self._opened.append(session)
        return session


@contextmanager
def _explained(timeout: float) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise FetchError(f"it did not answer within {timeout:g} seconds") from None
    except aiohttp.ClientSSLError:
        raise FetchError("its certificate is not valid") from None
    except aiohttp.ClientConnectorError as error:
        barred = error.os_error.strerror if isinstance(error.os_error, _Barred) else None
        raise FetchError(barred or "it could not be reached") from None
    except ValueError:
        raise FetchError("it is not a valid web address") from None
    except aiohttp.ClientError:
        raise FetchError("its answer was broken") from None


def _same_origin(one: URL, other: URL) -> bool:
    return (one.scheme, one.host, one.port) == (other.scheme, other.host, other.port)


async def _body(reply: aiohttp.ClientResponse, skim: Collection[str] | None) -> bytes:
    """Count what arrives after decompression: Content-Length tells only what was sent."""
    if skim is not None and reply.content_type not in skim:
        return b""
    limit = IMAGE_BYTES if reply.content_type.startswith("image/") else PAGE_BYTES
    limit = DOCUMENT_BYTES if reply.content_type in MEDIA_TYPES else limit
    body = bytearray()
    async for chunk in reply.content.iter_chunked(2**16):
        body += chunk
        if len(body) > limit and skim:
            return opening(bytes(body), limit)
        if len(body) > limit:
            raise FetchError(f"it is larger than the limit of {limit // 2**20} MB")
    return bytes(body)
