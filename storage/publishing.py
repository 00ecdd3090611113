"""Which checks have a web page. The conditions are SQL over `cards` joined to `requests`."""

import secrets

from storage.database import Database

SAVED = "cli"
"""The platform, and the server, of checks that were saved at the command line."""
OWN_PLATFORMS = ("x", "terminal", SAVED)
"""Where the operator is the editor. Elsewhere a server's moderators must opt in."""

ALLOWED = f"""(NOT requests.private AND requests.asker != '' AND (
    requests.platform IN {OWN_PLATFORMS} OR EXISTS (
        SELECT 1 FROM servers
        WHERE servers.place = requests.place AND json_extract(rules, '$.pages'))))"""
# A page must not get round the review of replies to X, so it appears with its reply.
PUBLISHED = f"""(cards.page IS NOT NULL AND {ALLOWED} AND (requests.platform != 'x' OR EXISTS (
    SELECT 1 FROM x_drafts INDEXED BY x_drafts_by_card
    WHERE x_drafts.card = cards.id AND kind = 'reply' AND state IN ('sending', 'sent'))))"""


class Addresses:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def give(self, request: int, case: int) -> None:
        """Only to a new card, so that opting in never publishes what was asked before."""
        await self._db.execute(
            f"""UPDATE cards SET page = ?3 WHERE request = ?1 AND claim = ?2 AND EXISTS (
                    SELECT 1 FROM requests WHERE id = ?1 AND {ALLOWED}
                    AND json_extract(body, '$.publishable') AND NOT author_erased)""",
            (request, case, secrets.token_hex(16)),
        )

    async def card_at(self, address: str) -> int | None:
        row = await self._db.fetch_one("SELECT id FROM cards WHERE page = ?", (address,))
        return row[0] if row else None

    async def remove(self, card: int) -> bool:
        sql = "UPDATE cards SET page = NULL WHERE id = ? AND page IS NOT NULL"
        return bool(await self._db.change(sql, (card,)))
