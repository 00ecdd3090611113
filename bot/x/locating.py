"""Where a mention's claim is: in the mention, or in a post that it points to."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.x.posts import XPost
from pipeline.claims.links import canonical, links_in

_STATUS = re.compile(r"https://x\.com/[\w/]+/status/(\d{1,19})")
_FEWEST_WORDS = 3


@dataclass(frozen=True, slots=True)
class Located:
    post: XPost
    text: str
    context: XPost | None = None
    """The post above it, which may say who "he" is."""


@dataclass(frozen=True, slots=True)
class Locator:
    handle: str
    look_up: Callable[[str], Awaitable[XPost | None]]
    has_claim: Callable[[str, str], Awaitable[bool]]

    async def locate(self, mention: XPost) -> Located | None:
        """None where the post that holds the claim is deleted or hidden."""
        text = self.words_of(mention)
        targets = pointed_to(mention)
        if not targets or mention.images or links_in(text):
            return Located(mention, text)
        target = await self.look_up(targets[0])
        if await self._says_something(text, target.text if target else ""):
            return Located(mention, text, target)
        if target is None:
            return None
        # "Wow, look at this", over a quoted post, passes the question on to that post.
        text, inner = self.words_of(target), pointed_to(target, parent=False)
        if not inner or target.images or links_in(text) or await self._says_something(text, ""):
            return Located(target, text)
        quoted = await self.look_up(inner[0])
        return quoted and Located(quoted, self.words_of(quoted))

    def words_of(self, post: XPost) -> str:
        """Its text without the bot's handle, and without links to other posts."""
        text = re.sub(rf"(?<!\w)[@＠]{self.handle}\b[,:]?", "", post.text, flags=re.IGNORECASE)
        for link in linked_posts(text):
            text = text.replace(link, "")
        return text.strip()

    async def _says_something(self, text: str, context: str) -> bool:
        return len(text.split()) >= _FEWEST_WORDS and await self.has_claim(text, context)


def pointed_to(post: XPost, *, parent: bool = True) -> list[str]:
    """The ids of the posts that it quotes, links to or replies to, in that order."""
    ids = (post.quoted, *linked_posts(post.text).values(), post.parent if parent else None)
    return [id for id in ids if id]


def linked_posts(text: str) -> dict[str, str]:
    """Each link to a post on X, with that post's id."""
    found = {link: _STATUS.match(canonical(link)) for link in links_in(text)}
    return {link: status[1] for link, status in found.items() if status}
