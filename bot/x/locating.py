"""Where a mention's claim is: in the mention, or in a post that it points to."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.court.intake import POINTS
from bot.workers import Workers
from bot.x.posts import XPost
from pipeline.claims.finder import find_claims
from pipeline.claims.links import canonical, links_in
from pipeline.types import Verdict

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
    workers: Workers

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
        return Located(quoted, self.words_of(quoted)) if quoted else None

    def words_of(self, post: XPost) -> str:
        """Its text without the bot's handle, and without links to other posts."""
        text = re.sub(rf"(?<!\w)[@＠]{self.handle}\b[,:]?", "", post.text, flags=re.IGNORECASE)
        for link in linked_posts(text):
            text = text.replace(link, "")
        return text.strip()

    async def _says_something(self, text: str, context: str) -> bool:
        if len(text.split()) < _FEWEST_WORDS:
            return False
        # Alone at first: given a context, "is this true?" would find the claim of the post above.
        found = await self.workers.run(find_claims, text, "")
        if found.verdict is Verdict.UNVERIFIED and context:
            found = await self.workers.run(find_claims, text, context)
        return any(not POINTS.search(claim.text) for claim in found.claims)


def pointed_to(post: XPost, *, parent: bool = True) -> list[str]:
    """The ids of the posts that it quotes, links to or replies to, in that order."""
    ids = (post.quoted, *linked_posts(post.text).values(), post.parent if parent else None)
    return [id for id in ids if id]


def linked_posts(text: str) -> dict[str, str]:
    """Each link to a post on X, with that post's id."""
    found = {link: _STATUS.match(canonical(link)) for link in links_in(text)}
    return {link: status[1] for link, status in found.items() if status}
