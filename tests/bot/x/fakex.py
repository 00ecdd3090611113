"""X's API v2 on loopback: its documented shapes, signatures, limits, prices and refusals."""

import html
import itertools
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from urllib.parse import unquote

from aiohttp import web
from oauthlib import oauth1
from yarl import URL

from bot.x.text import weight
from bot.x.transport import Keys

KEYS = Keys("api-key", "api-s3cret", "100-access-token", "access-s3cret")
BOT = "Claimcourt"
ORIGIN = "https://api.twitter.com"
PROBLEM = f"{ORIGIN}/2/problems/"
LIMITS = {"mentions": 300, "timeline": 900, "lookup": 900, "create": 100, "events": 15, "dm": 15}
FIELDS = {
    *("attachments", "author_id", "created_at", "display_text_range", "entities"),
    *("in_reply_to_user_id", "note_tweet", "referenced_tweets"),
}


def problem(status, detail, title="Forbidden", type="about:blank", headers=None):
    body = {"title": title, "detail": detail, "type": type, "status": status}
    return web.json_response(body, status=status, headers=headers)


def usage_cap():
    detail = "Usage cap exceeded: Monthly product cap"
    return problem(429, detail, "UsageCapExceeded", PROBLEM + "usage-capped")


def spend_cap():
    detail = (
        "Your enrolled account has reached its billing cycle spend cap. API requests will be"
        " blocked until the next cycle begins."
    )
    return problem(403, detail, "SpendCapReached", PROBLEM + "credits")


def html_page(status):
    return web.Response(status=status, text="<html>Something is wrong", content_type="text/html")


class Invalid(Exception):
    pass


@dataclass
class Tweet:
    id: str
    author: str
    text: str
    time: object
    prefix: str = ""
    parent: "Tweet | None" = None
    quoted: "Tweet | None" = None
    image: str | None = None
    original: str | None = None
    repost: bool = False
    deleted: bool = False

    @property
    def handles(self):
        return re.findall(r"(?<!\w)@(\w+)", self.prefix + self.text)


@dataclass
class Dm:
    id: str
    sender: str
    to: str
    text: str
    time: object


@dataclass
class Redirected:
    """A session that takes calls for the default address to the loopback server."""

    session: object
    origin: str

    def request(self, method, url, **options):
        local = URL(str(url).replace(ORIGIN, self.origin, 1), encoded=True)
        return self.session.request(method, local, **options)


@dataclass
class FakeX:
    clock: object
    tweets: dict = field(default_factory=dict)
    dms: list = field(default_factory=list)
    users: dict = field(default_factory=lambda: {BOT: "100"})
    closed_dms: set = field(default_factory=set)
    calls: list = field(default_factory=list)
    faults: dict = field(default_factory=lambda: defaultdict(list))
    bill: Counter = field(default_factory=Counter)
    access: str = "read-write-directmessages"
    lagging: bool = False
    """Timelines do not show new posts yet."""
    says_post: bool = False
    """Name things as the OpenAPI description does."""
    origin: str = ORIGIN
    """The address that calls must be signed for."""
    omitted: dict = field(default_factory=dict)
    """For the id of a post or message, the fields that X leaves out although it was asked."""

    def __post_init__(self):
        self._ids = map(str, itertools.count(1_900_000_000_000_000_000))
        self._windows = {}
        self._billed = set()

    # What people do

    def id_of(self, handle):
        return self.users.setdefault(handle, str(100 + len(self.users)))

    def post(self, author, text, *, parent=None, **more):
        self.id_of(author)
        inherited = dict.fromkeys([parent.author, *parent.handles] if parent else [])
        prefix = "".join(f"@{handle} " for handle in inherited if handle != author)
        tweet = Tweet(next(self._ids), author, text, self.clock(), prefix, parent, **more)
        self.tweets[tweet.id] = tweet
        return tweet

    def dm(self, sender, text, to=BOT):
        self.id_of(sender)
        self.dms.append(Dm(next(self._ids), sender, to, text, self.clock()))

    def fail(self, endpoint, response, *, done=False):
        """Answer the next call with `response`; if `done`, only after carrying the call out."""
        self.faults[endpoint].append((response, done))

    # What the bot did

    @property
    def replies(self):
        return [t for t in self.tweets.values() if t.author == BOT and t.parent]

    @property
    def timeline(self):
        return [t for t in self.tweets.values() if t.author == BOT and not t.parent]

    def dms_to(self, handle):
        return [dm.text for dm in self.dms if dm.to == handle]

    # The API

    def app(self):
        app = web.Application()
        for method, path, name in [
            ("GET", "/2/users/me", "me"),
            ("GET", "/2/users/by/username/{handle}", "user"),
            ("GET", "/2/users/{id}/mentions", "mentions"),
            ("GET", "/2/users/{id}/tweets", "timeline"),
            ("GET", "/2/tweets", "lookup"),
            ("POST", "/2/tweets", "create"),
            ("GET", "/2/dm_events", "events"),
            ("GET", "/2/dm_conversations/with/{id}/dm_events", "conversation"),
            ("POST", "/2/dm_conversations/with/{id}/messages", "dm"),
        ]:
            app.router.add_route(method, path, self._handle, name=name)
        return app

    async def _handle(self, request):
        name = request.match_info.route.name
        self.calls.append(name)
        if not _signed(request, self.origin):
            return problem(401, "Unauthorized", "Unauthorized")
        fault, done = self.faults[name].pop(0) if self.faults[name] else (None, True)
        now = self.clock().timestamp()
        reset, used = self._windows.get(name, (0, 0))
        reset, used = self._windows[name] = (reset, used + 1) if now < reset else (now + 900, 1)
        limit = LIMITS.get(name, 75)
        headers = {
            "x-rate-limit-limit": str(limit),
            "x-rate-limit-remaining": str(max(limit - used, 0)),
            "x-rate-limit-reset": str(int(reset)),
            "x-access-level": self.access,
        }
        if used > limit:
            return problem(429, "Too Many Requests", "Too Many Requests", headers=headers)
        if done:
            try:
                body = await request.json() if request.method == "POST" else None
                answer = getattr(self, f"_{name}")(request.match_info, body or request.query)
            except Invalid as invalid:
                answer = problem(400, str(invalid), "Invalid Request", PROBLEM + "invalid-request")
        if fault is not None:
            return await fault(request) if callable(fault) else fault
        if isinstance(answer, dict):
            return web.json_response(answer, status=201 if body else 200, headers=headers)
        return answer

    def _me(self, path, query):
        return self._user({"handle": BOT}, query)

    def _user(self, path, query):
        if path["handle"] not in self.users:
            return {"errors": [_not_found(path["handle"])]}
        return {"data": self._profile(path["handle"])}

    def _mentions(self, path, query):
        found = [t for t in self._newest_first() if BOT.lower() in map(str.lower, t.handles)]
        return self._page(found[:800], query, 0.001)

    def _timeline(self, path, query):
        excluded = query.get("exclude", "").split(",")
        found = [
            t
            for t in self._newest_first()
            if self.users[t.author] == path["id"]
            and not self.lagging
            and not (t.parent and "replies" in excluded)
            and not (t.repost and "retweets" in excluded)
        ]
        return self._page(found, query, 0.001 if path["id"] == self.users[BOT] else 0.005)

    def _lookup(self, path, query):
        ids = query["ids"].split(",")
        if len(ids) > 100 or not all(re.fullmatch(r"\d{1,19}", id) for id in ids):
            raise Invalid("The `ids` query parameter value is not valid")
        live = [id for id in ids if id in self.tweets and not self.tweets[id].deleted]
        errors = [_not_found(id) for id in ids if id not in live]
        body = self._listed([self.tweets[id] for id in live], query, 0.005)
        return body | ({"errors": errors} if errors else {})

    def _create(self, path, body):
        text, reply = body["text"], body.get("reply", {})
        if not 0 < weight(text) <= 280 or len(re.findall(r"\$[A-Za-z]", text)) > 1:
            return problem(403, "You are not permitted to perform this action.")
        parent = self.tweets.get(reply.get("in_reply_to_tweet_id"))
        if reply and (parent is None or parent.deleted):
            detail = "You attempted to reply to a Tweet that is deleted or not visible to you."
            return problem(403, detail)
        if reply and BOT.lower() not in parent.text.lower() and parent.parent.author != BOT:
            return problem(
                403,
                "Reply to this conversation is not allowed because you have not been mentioned or"
                " otherwise engaged by the author of the post you are replying to.",
            )
        if any(t.author == BOT and t.text == text for t in self.tweets.values()):
            return problem(403, "You are not allowed to create a Tweet with duplicate content.")
        tweet = self.post(BOT, text, parent=parent)
        excluded = reply.get("exclude_reply_user_ids", [])
        kept = [h for h in re.findall(r"\w+", tweet.prefix) if self.id_of(h) not in excluded]
        tweet.prefix = "".join(f"@{handle} " for handle in kept)
        self._charge(tweet.id + "w", 0.01 if reply else 0.2 if "://" in text else 0.015)
        return {"data": {"id": tweet.id, "text": tweet.prefix + text}}

    def _events(self, path, query):
        dms, meta = _sliced(self.dms[::-1], query, smallest=1)
        return self._dm_page(dms, meta, query)

    def _conversation(self, path, query):
        own = [dm for dm in self.dms if path["id"] in (self.users[dm.sender], self.users[dm.to])]
        return self._dm_page(*_sliced(own[::-1], query, smallest=1), query)

    def _dm(self, path, body):
        handle = next(handle for handle, id in self.users.items() if id == path["id"])
        if not 0 < len(body["text"]) <= 10_000:
            raise Invalid("The text is too long")
        if handle in self.closed_dms:
            detail = "You do not have permission to DM one or more participants."
            return problem(403, detail, type=PROBLEM + "dm-recipient-not-accepting")
        self.dm(BOT, body["text"], to=handle)
        self._charge(self.dms[-1].id + "w", 0.015)
        return {"data": {"dm_conversation_id": f"100-{path['id']}", "dm_event_id": self.dms[-1].id}}

    def _newest_first(self):
        return [tweet for tweet in reversed(self.tweets.values()) if not tweet.deleted]

    def _page(self, tweets, query, price):
        newer = [t for t in tweets if int(t.id) > int(query.get("since_id", 0))]
        page, meta = _sliced(newer, query, smallest=5)
        if page:
            meta |= {"newest_id": page[0].id, "oldest_id": page[-1].id}
        return self._listed(page, query, price) | {"meta": meta}

    def _listed(self, tweets, query, price):
        fields = set(filter(None, query.get("tweet.fields", "").split(",")))
        if fields - FIELDS:
            raise Invalid(f"The `tweet.fields` query parameter value {fields - FIELDS} is unknown")
        if not tweets:
            return {}
        for tweet in tweets:
            self._charge(tweet.id, price)
        includes, expansions = {}, query.get("expansions", "").split(",")
        if "author_id" in expansions:
            includes["users"] = [self._profile(t.author) for t in tweets]
        if "attachments.media_keys" in expansions and any(t.image for t in tweets):
            with_url = "url" in query.get("media.fields", "")
            includes["media"] = [
                {"media_key": f"3_{t.id}", "type": "photo"} | ({"url": t.image} if with_url else {})
                for t in tweets
                if t.image
            ]
        data = [self._json(tweet, fields) for tweet in tweets]
        return {"data": data} | ({"includes": includes} if includes else {})

    def _json(self, tweet, fields):
        text = tweet.text
        if tweet.quoted:
            text += f" https://twitter.com/{tweet.quoted.author}/status/{tweet.quoted.id}"
        if tweet.image:
            text += f" https://x.com/{tweet.author}/status/{tweet.id}/photo/1"
        long = weight(tweet.text) > 280
        short = self._wrapped(tweet.prefix + (text[:200] + "…" if long else text))
        kinds = {
            "replied_to": tweet.parent,
            "retweeted" if tweet.repost else "quoted": tweet.quoted,
        }
        optional = {
            "author_id": self.users[tweet.author],
            "created_at": _stamp(tweet.time),
            "display_text_range": [len(tweet.prefix), len(short["text"])],
            "entities": short["entities"],
            "in_reply_to_user_id": tweet.parent and self.users[tweet.parent.author],
            "note_tweet": long and self._wrapped(text),
            "attachments": tweet.image and {"media_keys": [f"3_{tweet.id}"]},
            "referenced_tweets": [{"type": k, "id": t.id} for k, t in kinds.items() if t],
        }
        versions = [*filter(None, [tweet.original]), tweet.id]
        item = {"id": tweet.id, "text": short["text"], "edit_history_tweet_ids": versions}
        item |= {name: value for name, value in optional.items() if name in fields and value}
        item = {k: v for k, v in item.items() if k not in self.omitted.get(tweet.id, ())}
        return {k.replace("tweet", "post") if self.says_post else k: v for k, v in item.items()}

    def _wrapped(self, text):
        """Text as X returns it: escaped, with every link shortened."""
        urls = []

        def shortened(link):
            urls.append({"url": f"https://t.co/{len(urls):010}", "expanded_url": link[0]})
            return urls[-1]["url"]

        text = html.escape(re.sub(r"https?://\S+", shortened, text), quote=False)
        handles = re.findall(r"(?<!\w)@(\w+)", text)
        mentions = [{"username": handle, "id": self.id_of(handle)} for handle in handles]
        entities = {"urls": urls, "mentions": mentions}
        return {"text": text, "entities": {name: v for name, v in entities.items() if v}}

    def _dm_page(self, dms, meta, query):
        fields = {"id", "text", "event_type", *query.get("dm_event.fields", "").split(",")}
        data = []
        for dm in dms:
            self._charge(dm.id, 0.01)
            event = self._wrapped(dm.text) | {
                "id": dm.id,
                "event_type": "MessageCreate",
                "sender_id": self.users[dm.sender],
                "created_at": _stamp(dm.time),
                "dm_conversation_id": "-".join(sorted(map(self.id_of, (dm.sender, dm.to)))),
            }
            shown = fields.difference(self.omitted.get(dm.id, ()))
            data.append({name: value for name, value in event.items() if name in shown})
        return {"meta": meta} | ({"data": data} if data else {})

    def _profile(self, handle):
        self._charge(f"@{handle}", 0.01)
        return {"id": self.users[handle], "username": handle, "name": handle.title()}

    def _charge(self, item, dollars):
        day = self.clock().date()
        if (day, item) not in self._billed:
            self._billed.add((day, item))
            self.bill[day] += dollars


def _sliced(items, query, smallest):
    size = int(query.get("max_results", 10))
    if not smallest <= size <= 100:
        raise Invalid(f"The `max_results` query parameter value [{size}] is not in range")
    before = int(query.get("pagination_token", "f" * 20), 16)
    rest = [item for item in items if int(item.id) < before]
    more = {"next_token": f"{int(rest[size - 1].id):x}"} if len(rest) > size else {}
    return rest[:size], {"result_count": len(rest[:size]), **more}


def _signed(request, origin):
    header = request.headers.get("Authorization", "")
    sent = {name: unquote(value) for name, value in re.findall(r'(\w+)="([^"]*)"', header)}
    signer = oauth1.Client(
        *(KEYS.api_key, KEYS.api_secret, KEYS.access_token, KEYS.access_secret),
        nonce=sent.get("oauth_nonce"),
        timestamp=sent.get("oauth_timestamp"),
    )
    return signer.sign(origin + request.raw_path, request.method)[1]["Authorization"] == header


def _not_found(id):
    return {
        "value": id,
        "resource_id": id,
        "title": "Not Found Error",
        "detail": f"Could not find it with id: [{id}].",
        "type": PROBLEM + "resource-not-found",
    }


def _stamp(time):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000Z")
