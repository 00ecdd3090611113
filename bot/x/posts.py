"""Posts and direct messages, read from X's JSON."""

import datetime as dt
import html
import re
from dataclasses import dataclass
from typing import Any

from bot.x.trouble import Json

# X appends a link for each picture or video.
_OWN_MEDIA = re.compile(r"https://(?:x|twitter)\.com/\w+/status/\d+/(?:photo|video)/\d")
_FIRST_ID = dt.datetime.fromtimestamp(1288834974.657, dt.UTC)


@dataclass(frozen=True, slots=True)
class XPost:
    id: str
    author: str
    """The account's id, or "" where X leaves it out. Its handle would cost a second read."""
    time: dt.datetime
    text: str
    """The whole text, with real links, and without the handles that X puts before a reply."""
    mentioned: tuple[str, ...] = ()
    """The ids of the accounts whose handles it holds."""
    typed: frozenset[str] = frozenset()
    """The handles, in lower case, that the author wrote rather than inherited from a thread."""
    images: tuple[str, ...] = ()
    parent: str | None = None
    parent_author: str | None = None
    quoted: str | None = None
    repost: bool = False
    original: str = ""
    """The id of its first version: an edit arrives as a new post."""

    @property
    def url(self) -> str:
        return f"https://x.com/i/status/{self.id}"


@dataclass(frozen=True, slots=True)
class Message:
    id: str
    sender: str
    """The account's id, or "" where X leaves it out."""
    time: dt.datetime
    text: str
    in_group: bool = False


def posts_in(page: Json) -> list[XPost]:
    media = {item["media_key"]: item for item in page.get("includes", {}).get("media", ())}
    return [_post(item, media) for item in page.get("data", ())]


def messages_in(page: Json) -> list[Message]:
    return [
        Message(
            id=event["id"],
            sender=event.get("sender_id") or "",
            time=_time(event),
            text=_unwound(event),
            # A conversation of two is named by both people's ids.
            in_group="-" not in (event.get("dm_conversation_id") or "-"),
        )
        for event in page.get("data", ())
    ]


def _post(item: Json, media: dict[str, Json]) -> XPost:
    references = {r["type"]: r["id"] for r in _either(item, "referenced_{}s") or ()}
    whole = _either(item, "note_{}") or item
    pictures = (media.get(key, {}) for key in item.get("attachments", {}).get("media_keys", ()))
    # The range starts after the handles that X copied from the thread. A long post has none.
    start = item.get("display_text_range", [0])[0] if whole is item else 0
    written = whole.get("text", "")[start:]
    mentions = [m for part in (item, whole) for m in part.get("entities", {}).get("mentions", ())]
    return XPost(
        id=item["id"],
        author=item.get("author_id") or "",
        time=_time(item),
        text=_unwound(whole | {"text": written}),
        mentioned=tuple(dict.fromkeys(m["id"] for m in mentions if "id" in m)),
        typed=frozenset(re.findall(r"(?<!\w)[@＠](\w+)", written.lower(), re.ASCII)),
        images=tuple(p["url"] for p in pictures if p.get("type") == "photo" and "url" in p),
        parent=references.get("replied_to"),
        parent_author=item.get("in_reply_to_user_id"),
        quoted=references.get("quoted"),
        repost="retweeted" in references,
        original=(_either(item, "edit_history_{}_ids") or [item["id"]])[0],
    )


def _time(item: Json) -> dt.datetime:
    """Where X leaves the time out, the id holds it."""
    if stamp := item.get("created_at"):
        return dt.datetime.fromisoformat(stamp)
    return _FIRST_ID + dt.timedelta(milliseconds=int(item["id"]) >> 22)


def _either(item: Json, name: str) -> Any:
    """X's guides say "tweet" where its OpenAPI description says "post"."""
    return item.get(name.format("tweet")) or item.get(name.format("post"))


def _unwound(item: Json) -> str:
    text = html.unescape(item.get("text", ""))
    for link in item.get("entities", {}).get("urls", ()):
        target = link.get("unwound_url") or link.get("expanded_url") or link["url"]
        text = text.replace(link["url"], "" if _OWN_MEDIA.match(target) else target)
    return text.strip()
