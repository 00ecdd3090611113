"""X requires that a deleted post is purged, also where it came as a link on another platform."""

import logging
from urllib.parse import urlencode

from bot.court.privacy import Privacy
from bot.court.types import Clock
from pipeline.sources.service import Refusal, Service, SourceError
from storage.database import Database
from storage.linked import StoredLinks

log = logging.getLogger(__name__)

_DELETED, _FORBIDDEN = 404, 403


class LinkedPosts:
    """It asks oEmbed, which needs no keys and costs nothing."""

    def __init__(self, db: Database, oembed: Service, privacy: Privacy, clock: Clock) -> None:
        self._links = StoredLinks(db)
        self._oembed = oembed
        self._privacy = privacy
        self._clock = clock

    async def purge(self) -> None:
        """Ask after each post once a UTC day, and erase those that are gone."""
        today, forbidden, answering = self._clock().date(), [], False
        for post, url in await self._links.unseen(today):
            query = urlencode({"url": url, "dnt": 1})
            try:
                await self._oembed.get(f"{self._oembed.base}/oembed?{query}")
            except SourceError as error:
                status = error.status if isinstance(error, Refusal) else None
                if status == _FORBIDDEN:
                    forbidden.append(post)
                    continue
                if status != _DELETED:
                    log.info("X did not say whether post %s is still there: %s", post, error)
                    continue
                await self._privacy.purge("x", [post])
            else:
                await self._links.mark_seen(post, today)
            answering = True
        # A protected post is forbidden, but so is every post while X blocks this machine.
        if answering and forbidden:
            await self._privacy.purge("x", forbidden)
