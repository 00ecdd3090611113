"""One loopback server that plays every outside source, in its documented shape.

async with FakeWeb() as web:
    monkeypatch.delenv("CLAIMCOURT_NO_WEB")
    settings = web.settings()            # nothing in it leads off this server
    web.rule("The mayor closed every library.", "false")

Results' pages are fetched only with `web.settings(pages=6)`, and must then be on this server:

    web.result("/story", article("Libraries", "All nine are open."), snippet="Read more.")
"""

import asyncio
import datetime as dt
import hashlib
import json
import re
from collections import defaultdict
from email.utils import format_datetime
from html import escape

from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.settings.sources import SourceSettings

SITES = ("127.0.0.1", "localhost")
"""The server's two names, which count as two sites."""


def article(title, *paragraphs, head=""):
    body = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs)
    return (
        f'<!doctype html><html lang="en"><head><title>{escape(title)}</title>{head}</head><body>'
        f'<nav><a href="/">Home</a></nav><article><h1>{escape(title)}</h1>{body}</article>'
        "</body></html>"
    )


def claim_review(statement, label, **fields):
    markup = {"@type": "ClaimReview", "claimReviewed": statement, "datePublished": "2026-03-02"}
    markup |= {"reviewRating": {"alternateName": label}} | fields
    head = f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return article("A fact-check", "We looked into the records and asked the office.", head=head)


def statement_block(statement, label, speaker="Dana Reyes", stated="March 1, 2026", link=None):
    """PolitiFact's layout of 2026. With `link`, as an item of a list."""
    quote = f'<div class="pf-statement-quote mb-4"><p>{escape(statement)}</p></div>'
    if link:
        quote = f'<a class="pf-statement-quote" href="{link}">{escape(statement)}</a>'
    name = label.lower().replace(" ", "-").strip("!").replace("-on-", "-")
    return (
        f'<div class="{"pf-post-list-item" if link else "pf-statement"}">'
        f'<div><a class="pf-statement-person">{speaker}</a>'
        f'<span class="pf-statement-date">stated on {stated} in a speech:</span></div>'
        f'<div>{quote}<div class="pf-statement-meter">'
        f'<img src="/img/meter-{name}.jpg" alt="{label}"></div></div></div>'
    )


def ruling_page(block, text="We checked the city's records.", language="en-US", related=""):
    paragraphs = "".join(f"<p>{escape(line)}</p>" for line in text.splitlines())
    return (
        f'<html lang="{language}"><head><meta property="og:title" content="What records show">'
        f"</head><body>{block}<article>{paragraphs}</article>{related}</body></html>"
    )


def rss(items):
    """Items are (link, title, summary, time), newest first."""
    entries = "".join(
        f"<item><title>{escape(title)}</title><link>{escape(link)}</link>"
        f"<description>{escape(summary)}</description>"
        f"{f'<pubDate>{format_datetime(time)}</pubDate>' if time else ''}</item>"
        for link, title, summary, time in items
    )
    return f'\n\n<?xml version="1.0"?><rss version="2.0"><channel>{entries}</channel></rss>'


class FakeWeb:
    def __init__(self):
        self._pages_are_read = False
        self.requests = []
        self.handlers = {}
        """Path to an async handler. It overrides the service that would answer there."""
        self.results = []
        """What SearXNG finds: dicts of url, title, content and publishedDate."""
        self.articles = {}
        """What Wikipedia finds: title to (snippet, introduction)."""
        self.entities = []
        self.claims = []
        """What Google finds."""
        self.tweets = {}
        """oEmbed's posts: id to (handle, HTML)."""
        self.skeets = defaultdict(list)
        self._feed, self._archive = [], []
        self._closing = asyncio.Event()

    async def __aenter__(self):
        app = web.Application()
        app.router.add_get("/{path:.*}", self._answer)
        self._server = TestServer(app, host="127.0.0.1")
        await self._server.start_server()
        self.port = self._server.port
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._closing.set()
        await self._server.close()

    def settings(self, **changes):
        services = ("politifact", "searxng", "wikipedia", "wikidata", "bluesky", "google", "oembed")
        values = {f"{service}_url": self.url for service in services} | {
            "search": ("searxng", "wikipedia"),
            "allow_hosts": (f"127.0.0.1:{self.port}",),
            "trusted_publishers": ("127.0.0.1", "politifact.com"),
            "feeds": (),
            "datacommons_url": "",
            "crawl_delay": "0s",
            "contact": "tests",
            "pages": 0,
        }
        if changes.get("pages"):
            self._pages_are_read = True
            values["allow_hosts"] = tuple(f"{site}:{self.port}" for site in SITES)
        return SourceSettings(**values | changes)

    def asked(self, path):
        return [request for request in self.requests if request.path == path]

    def serve(self, path, body="", content_type="text/html", status=200, **headers):
        """Answer a path with this body from now on, and give its address."""
        data = body.encode() if isinstance(body, str) else body
        headers = {name.replace("_", "-"): value for name, value in headers.items()}

        async def handler(request):
            return _conditional(request, data, status, {"Content-Type": content_type} | headers)

        self.handlers[path] = handler
        return self.url + path

    def result(self, path, page, *, snippet="Read more.", title="News", site=SITES[0], **reply):
        """Serve a page, have SearXNG find it next, and give its address. `date` is the search's."""
        url, date = f"http://{site}:{self.port}{path}", reply.pop("date", None)
        self.serve(path, page, **reply)
        self.results.append({"url": url, "title": title, "content": snippet, "publishedDate": date})
        return url

    def hang(self, path):
        async def handler(request):
            await self._closing.wait()
            return web.Response(status=504)

        self.handlers[path] = handler
        return self.url + path

    def rule(self, statement, label, *, day=dt.date(2026, 3, 2), speaker="Dana Reyes", **page):
        """Publish a PolitiFact ruling, and give its address. `feed=False`: in the archive only."""
        slug = "-".join(re.findall(r"[a-z0-9]+", statement.lower()))
        path = f"/factchecks/{day:%Y/%b/%d}/someone/{slug}/".lower()
        self._archive.append(f"https://www.politifact.com{path}")
        if page.pop("feed", True):
            self._feed.insert(0, (f"https://politifact.com{path}", "Headline", "A summary.", None))
        block = statement_block(statement, label, speaker, f"{day:%B %d, %Y}")
        return self.serve(path, ruling_page(block, **page))

    def skeet(self, handle, text, time, *, author=None):
        """A Bluesky post. With `author`, a repost of someone else's."""
        post = {
            "uri": f"at://did:plc:abc/app.bsky.feed.post/k{len(self.skeets[handle])}",
            "author": {"did": "did:plc:abc", "handle": author or handle},
            "record": {"text": text, "createdAt": time.isoformat()},
            "indexedAt": time.isoformat(),
        }
        reason = {"reason": {"$type": "app.bsky.feed.defs#reasonRepost"}} if author else {}
        self.skeets[handle].insert(0, {"post": post} | reason)

    def entity(self, label, wikipedias=1, **properties):
        """A Wikidata item. Each property is a list of values, or of (value, more fields)."""
        claims = {
            prop: [
                {"mainsnak": {"datavalue": {"value": value}}, "rank": "normal"} | more
                for value, more in (v if isinstance(v, tuple) else (v, {}) for v in values)
            ]
            for prop, values in properties.items()
        }
        sitelinks = {f"wiki{n}": {} for n in range(wikipedias)}
        number = len(self.entities) + 1
        self.entities.append(
            {"id": f"Q{number}", "label": label, "claims": claims, "sitelinks": sitelinks}
        )

    async def _answer(self, request):
        self.requests.append(request)
        if request.path in self.handlers:
            return await self.handlers[request.path](request)
        found = self._service(request.path, request.query)
        if isinstance(found, str):
            return _conditional(request, found.encode(), 200, {"Content-Type": "application/xml"})
        return web.Response(status=404) if found is None else web.json_response(found)

    def _service(self, path, query):
        match path, query.get("action"):
            case "/rss/factchecks/", _:
                return rss(self._feed[:20])
            case "/wp-sitemap.xml", _:
                kinds = ("page", "factcheck_post")
                return _locations(f"{self.url}/wp-sitemap-posts-{kind}-1.xml" for kind in kinds)
            case "/wp-sitemap-posts-factcheck_post-1.xml", _:
                return _locations(self._archive)
            case "/search", _:
                here = tuple(f"http://{site}:{self.port}/" for site in SITES)
                astray = [r["url"] for r in self.results if not r["url"].startswith(here)]
                assert not (self._pages_are_read and astray), f"These would be fetched: {astray}"
                return {"results": self.results, "unresponsive_engines": []}
            case "/w/api.php", "query":
                hits = [{"title": t, "snippet": s} for t, (s, _) in self.articles.items()]
                pages = [{"title": t, "extract": e} for t, (_, e) in self.articles.items()]
                return {"query": {"search": hits, "pages": pages}}
            case "/w/api.php", "wbsearchentities":
                hits = [e for e in self.entities if e["label"].startswith(query["search"])]
                return {"search": [{"id": e["id"], "label": e["label"]} for e in hits]}
            case "/w/api.php", "wbgetentities":
                ids = query["ids"].split("|")
                return {"entities": {e["id"]: e for e in self.entities if e["id"] in ids}}
            case "/v1alpha1/claims:search", _:
                return {"claims": self.claims} if self.claims else {}
            case "/xrpc/app.bsky.feed.getAuthorFeed", _:
                posts, start = self.skeets[query["actor"]], int(query.get("cursor", 0))
                end = start + int(query["limit"])
                return {"feed": posts[start:end]} | ({"cursor": str(end)} if posts[end:] else {})
            case "/oembed", _ if tweet := self.tweets.get(query["url"].rpartition("/")[2]):
                html = (
                    f'<blockquote class="twitter-tweet"><p lang="en">{tweet[1]}</p>&mdash; Name '
                    f'(@{tweet[0]}) <a href="{query["url"]}">March 2, 2026</a></blockquote>'
                )
                return {"author_url": f"https://twitter.com/{tweet[0]}", "html": html}
        return None


def _locations(urls):
    return "<urlset>" + "".join(f"<url><loc>{url}</loc></url>" for url in urls) + "</urlset>"


def _conditional(request, body, status, headers):
    etag = f'"{hashlib.sha256(body).hexdigest()}"'
    if request.headers.get("If-None-Match") == etag:
        return web.Response(status=304)
    return web.Response(body=body, status=status, headers={"ETag": etag} | headers)
