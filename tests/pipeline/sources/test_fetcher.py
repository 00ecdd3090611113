import asyncio
import gzip
import time

import pytest
from aiohttp import web as http

from pipeline.limits import PAGE_BYTES
from pipeline.sources.fetcher import Fetcher, FetchError, is_public
from pipeline.sources.service import Pace, Service, SourceError
from tests.fakeweb import FakeWeb


@pytest.fixture
async def web():
    async with FakeWeb() as web:
        yield web


@pytest.fixture
async def other():
    async with FakeWeb() as web:
        yield web


@pytest.fixture
async def fetcher(web):
    fetcher = Fetcher(timeout=10, allowed=[f"127.0.0.1:{web.port}"], online=True)
    yield fetcher
    await fetcher.close()


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1"),
        *("0.0.0.0", "224.0.0.1", "255.255.255.255", "192.0.0.8", "198.18.0.1"),
        *("::", "::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "::10.0.0.1"),
        *("::ffff:127.0.0.1", "::ffff:100.64.0.1", "64:ff9b::a00:1", "2002:a00:1::", "2001::1"),
    ],
)
def test_addresses_that_are_not_public_are_told_apart(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.215.14", "::ffff:93.184.215.14", "2a00:1450::1"])
def test_public_addresses_pass(address):
    assert is_public(address)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_local_server_is_never_contacted(fetcher, other, host):
    with pytest.raises(FetchError, match="private or local"):
        await fetcher.get(f"http://{host}:{other.port}/")
    assert not other.requests


async def test_a_redirect_cannot_lead_from_an_allowed_host_to_a_local_one(fetcher, web, other):
    with pytest.raises(FetchError, match="private or local"):
        await fetcher.get(web.serve("/out", status=302, Location=other.serve("/secret", "x")))
    assert not other.requests


async def test_a_configured_service_may_be_local_but_may_not_redirect_to_another(web, other):
    fetcher = Fetcher(timeout=10, online=True)
    assert (await fetcher.get(web.serve("/in", "fine"), own=web.url)).body == b"fine"
    with pytest.raises(FetchError, match="private or local"):
        await fetcher.get(web.serve("/out", status=307, Location=other.url), own=web.url)
    await fetcher.close()


async def test_a_key_is_not_passed_on_to_another_host(web, other):
    fetcher = Fetcher(timeout=10, allowed=["127.0.0.1"], online=True)
    await fetcher.get(web.serve("/a", status=302, Location=other.url), headers={"Key": "secret"})
    await fetcher.close()
    assert web.requests[0].headers["Key"] == "secret"
    assert "Key" not in other.requests[0].headers


async def test_redirects_are_followed_but_not_for_ever(fetcher, web):
    end = web.serve("/end", "here")
    assert (await fetcher.get(web.serve("/start", status=301, Location="end"))).url == end
    with pytest.raises(FetchError, match="redirects too many times"):
        await fetcher.get(web.serve("/loop", status=302, Location="/loop"))


@pytest.mark.parametrize("target", ["file:///no/such/file", "http://[", "mailto:a@example.org"])
async def test_a_redirect_to_something_other_than_a_page_is_refused(fetcher, web, target):
    with pytest.raises(FetchError, match="web address"):
        await fetcher.get(web.serve("/odd", status=302, Location=target))


async def test_the_size_limit_counts_decompressed_bytes(fetcher, web):
    bomb = gzip.compress(bytes(PAGE_BYTES + 1))
    assert len(bomb) < 20_000
    with pytest.raises(FetchError, match="larger than the limit of 10 MB"):
        await fetcher.get(web.serve("/bomb", bomb, Content_Encoding="gzip"))


async def test_the_time_limit_covers_a_body_that_drips(fetcher, web):
    async def drip(request):
        reply = http.StreamResponse()
        await reply.prepare(request)
        while True:
            await reply.write(b".")
            await asyncio.sleep(0.02)

    web.handlers["/drip"] = drip
    fetcher.timeout = 0.2
    with pytest.raises(FetchError, match="did not answer within"):
        await fetcher.get(f"{web.url}/drip")


@pytest.mark.parametrize(
    ("body", "content_type"),
    [
        ("“café”".encode("cp1252"), "text/html; charset=windows-1252"),
        ('<meta charset="windows-1252">“café”'.encode("cp1252"), "text/html"),
        ("“café”".encode(), "text/html"),
        ("“café”".encode("utf-8-sig"), "text/html; charset=nonsense"),
    ],
)
async def test_a_page_is_decoded_as_it_declares(fetcher, web, body, content_type):
    assert (await fetcher.get(web.serve("/", body, content_type))).text().endswith("“café”")


async def test_a_service_that_says_slow_down_is_left_alone(fetcher, web):
    service = Service("search", web.url, fetcher, Pace(0))
    busy = web.serve("/busy", status=429, Retry_After="120")
    with pytest.raises(SourceError, match="429"):
        await service.get(busy)
    with pytest.raises(SourceError, match="rate limit"):
        await service.get(busy)
    assert len(web.requests) == 1


async def test_requests_past_a_burst_wait_or_fail_at_once():
    slow = Pace(60, burst=2)
    await slow.turn(1)
    await slow.turn(1)
    with pytest.raises(SourceError, match="rate limit"):
        await slow.turn(1)
    quick, start = Pace(0.05), time.monotonic()
    await asyncio.gather(*(quick.turn(1) for _ in range(3)))
    assert time.monotonic() - start >= 0.099
