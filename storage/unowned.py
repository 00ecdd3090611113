"""Public checks whose askers erased their data. Each stands for as long as others rely on it."""

import datetime as dt

from storage.cases import Cases
from storage.codec import encode
from storage.database import Database
from storage.outbox import StoredNotices
from storage.records import ParsedRequest, Person

ERASED = "This check was erased at its asker's request."

# Only what is public in the same place counts, or a card's staying would betray a private check.
_UNNEEDED = """
    FROM cards WHERE id IN (
        SELECT cards.id FROM requests JOIN cards ON request = requests.id WHERE asker = ''
        AND NOT EXISTS (SELECT 1 FROM subscriptions WHERE card = cards.id)
        AND NOT EXISTS (SELECT 1 FROM overrides
                        WHERE claim = cards.claim AND place = requests.place)
        AND NOT EXISTS (SELECT 1 FROM audit
                        WHERE place = requests.place AND card = cards.id AND action = 'dispute')
        AND NOT EXISTS (
            SELECT 1 FROM cards AS twin CROSS JOIN requests AS other ON other.id = twin.request
            WHERE twin.claim = cards.claim AND other.place = requests.place
            AND other.asker != '' AND NOT other.private))"""
_EMPTY = "asker = '' AND NOT EXISTS (SELECT 1 FROM cards WHERE request = requests.id)"


class UnownedChecks:
    """Their requests have an empty `asker`, and little more than the place of their answer."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._cases = Cases(db)
        self._notices = StoredNotices(db)

    async def disown(self, person: Person, now: dt.datetime) -> None:
        """Strip the person's public checks of all that is theirs, on the platform too."""
        theirs = """asker = ?1 AND NOT private
                    AND EXISTS (SELECT 1 FROM cards WHERE request = requests.id)"""
        async with self._db.transaction():
            for (id,) in await self._db.fetch(
                f"SELECT id FROM requests WHERE {theirs}", (person.key,)
            ):
                await self._notices.replace_with_edit(id, now)
            await self._db.execute(
                f"""UPDATE requests SET asker = '', digest = '', reading = '{{}}', body = json_set(
                        body, '$.asker.person.id', '', '$.asker.moderator', json('false'),
                        '$.text', '', '$.context', '', '$.remark', '', '$.source_url', NULL,
                        '$.images', json('[]'), '$.roles', json('[]'))
                    WHERE {theirs}""",
                (person.key,),
            )

    async def prune(self, now: dt.datetime) -> None:
        """A request outlasts its last card only until its answer has been edited to say so."""
        async with self._db.transaction():
            unneeded = await self._db.fetch(f"SELECT request, claim {_UNNEEDED}")
            await self._db.execute(f"DELETE {_UNNEEDED}")
            await self._cases.drop_unasked([case for _, case in unneeded], keep_corrected=True)
            for request in {request for request, _ in unneeded}:
                await self._notices.replace_with_edit(request, now)
            await self._db.execute(
                f"""DELETE FROM requests WHERE {_EMPTY}
                    AND NOT EXISTS (SELECT 1 FROM outbox WHERE request = requests.id)"""
            )
            await self._db.execute(
                f"UPDATE requests SET reading = ? WHERE {_EMPTY}",
                (encode(ParsedRequest(note=ERASED)),),
            )
