"""Everything that is held about people: finding it, and deleting it."""

import datetime as dt
import json
from collections.abc import Sequence
from typing import Any

from storage.database import Database, Params
from storage.records import Person

_WHEN = "strftime('%Y-%m-%dT%H:%M:%SZ', {}, 'unixepoch')"
_HELD = {
    "requests": f"""
        SELECT place, {_WHEN.format("received")} AS time, private, body ->> 'channel' AS channel,
               body ->> 'text' AS text, body ->> 'context' AS context, body ->> 'images' AS images,
               body ->> 'remark' AS remark, body ->> 'roles' AS roles,
               reading ->> 'read' AS screenshot
        FROM requests WHERE asker = ?""",
    "checks": """
        SELECT cards.id, place, judgement ->> 'claim' AS claim, judgement ->> 'verdict' AS verdict
        FROM requests JOIN cards ON request = requests.id JOIN claims ON claims.id = cards.claim
        JOIN verdicts ON verdicts.id = claims.verdict WHERE asker = ?""",
    "posts_checked": f"""
        SELECT place, {_WHEN.format("received")} AS time, post, body ->> 'text' AS text
        FROM requests WHERE author = ?""",
    "legitimacy_choices": f"""
        SELECT pool AS place, joined, {_WHEN.format("time")} AS time FROM consents
        WHERE source = ?""",
    "legitimacy_history": f"""
        SELECT pool AS place, {_WHEN.format("time")} AS time, post, history.topic, confidence,
               body ->> 'text' AS claim
        FROM history LEFT JOIN claims ON claims.id = history.claim WHERE source = ?""",
    "subscriptions": f"""
        SELECT interest, subject, changes_only, {_WHEN.format("since")} AS since
        FROM subscriptions WHERE owner = ? AND route = 'dm'""",
    "disputes_and_moderation": f"""
        SELECT place, {_WHEN.format("time")} AS time, action, card, detail FROM audit
        WHERE person = ?""",
}
_ERASE = (
    """UPDATE cards SET legitimacy = NULL
       WHERE request IN (SELECT id FROM requests WHERE author = ?1)""",
    "DELETE FROM readings WHERE digest IN (SELECT digest FROM requests WHERE author = ?1)",
    # Someone else's check of this person's post stands, with no trace of who wrote it.
    """UPDATE requests SET author = NULL, body = json_set(
           body, '$.author', NULL, '$.text', iif(due IS NULL, '', body ->> 'text'),
           '$.images', json(iif(due IS NULL, '[]', body -> 'images')))
       WHERE author = ?1""",
    "DELETE FROM history WHERE source = ?1",
    "DELETE FROM subscriptions WHERE owner = ?1 AND route = 'dm'",
    "DELETE FROM announced WHERE destination = 'dm:' || ?1",
    "DELETE FROM outbox WHERE person = ?1",
    "DELETE FROM audit WHERE person = ?1 AND action = 'dispute'",
    "UPDATE audit SET person = NULL WHERE person = ?1",
)
_LISTED = "(SELECT value FROM json_each(?2))"
_BATCH = 500


class PersonalData:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def export(self, person: Person) -> dict[str, Any]:
        return {
            name: [dict(row) for row in await self._db.fetch(sql, (person.key,))]
            for name, sql in _HELD.items()
        }

    async def erase(self, person: Person, *, keep_refusal: bool) -> None:
        """`keep_refusal` remembers that they left, where otherwise they would be put back in."""
        async with self._db.transaction():
            await self._drop_requests("asker = ?", (person.key,), keep_corrected=True)
            for sql in _ERASE:
                await self._db.execute(sql, (person.key,))
            await self._db.execute(
                "DELETE FROM consents WHERE source = ? AND (joined OR NOT ?)",
                (person.key, keep_refusal),
            )

    async def purge(self, platform: str, posts: Sequence[str]) -> None:
        params = (platform, json.dumps(posts))
        async with self._db.transaction():
            for column in ("key", "post"):
                await self._drop_requests(f"platform = ?1 AND {column} IN {_LISTED}", params)
            linking = f"id IN (SELECT request FROM linked_posts WHERE post IN {_LISTED})"
            await self._drop_requests(f"?1 = 'x' AND {linking}", params)
            await self._db.execute(
                f"DELETE FROM history WHERE post IN {_LISTED} AND pool LIKE ?1 || ':%'", params
            )

    async def expire(self, before: dt.datetime, parsed_before: dt.datetime) -> None:
        """In batches, so that a request never waits long for the writer."""
        cutoff = (before.timestamp(),)
        old = f"id IN (SELECT id FROM requests WHERE received < ? AND due IS NULL LIMIT {_BATCH})"
        while await self._drop_requests(old, cutoff):
            pass
        await self._db.execute("DELETE FROM readings WHERE time < ?", (parsed_before.timestamp(),))
        for sql in (
            """DELETE FROM claims WHERE asked < ?
               AND NOT EXISTS (SELECT 1 FROM cards WHERE claim = claims.id)""",
            "DELETE FROM audit WHERE action = 'dispute' AND time < ?",
            "DELETE FROM history WHERE claim IS NULL AND confidence IS NULL AND time < ?",
            "DELETE FROM outbox WHERE created < ?",
            "DELETE FROM announced WHERE time < ?",
            "DELETE FROM alerts WHERE time < ?",
        ):
            await self._db.execute(sql, cutoff)

    async def _drop_requests(
        self, condition: str, params: Params, *, keep_corrected: bool = False
    ) -> int:
        """Delete them, and the claims that nobody else asked about."""
        chosen = f"FROM requests WHERE {condition}"
        async with self._db.transaction():
            claims = await self._db.fetch(
                f"SELECT claim FROM cards WHERE request IN (SELECT id {chosen})", params
            )
            await self._db.execute(
                f"DELETE FROM readings WHERE digest IN (SELECT digest {chosen})", params
            )
            dropped = await self._db.execute(f"DELETE {chosen} RETURNING 1", params)
            await self._db.execute(
                f"""DELETE FROM claims WHERE id IN {_LISTED}
                    AND NOT EXISTS (SELECT 1 FROM cards WHERE claim = claims.id)
                    AND NOT (?1 AND EXISTS (SELECT 1 FROM overrides WHERE claim = claims.id))""",
                (keep_corrected, json.dumps([row[0] for row in claims])),
            )
        return len(dropped)
