"""Everything that is held about people: finding it, and deleting it."""

import datetime as dt
import json
from collections.abc import Sequence
from typing import Any

from storage.cases import Cases
from storage.database import Database, Params
from storage.limits import UsedLimits
from storage.publishing import PUBLISHED, SAVED
from storage.records import Person
from storage.unowned import UnownedChecks

_WHEN = "strftime('%Y-%m-%dT%H:%M:%SZ', {}, 'unixepoch')"
# The first release recorded no sender, but a message that asked the bot is known by its key.
_THEIR_POSTS = """(author = ?1 OR sender = ?1 OR id IN (
    SELECT other.id FROM requests AS own CROSS JOIN requests AS other ON other.post = own.key
    WHERE own.asker = ?1 AND +other.platform = own.platform AND other.id != own.id))"""
_HELD = {
    "requests": f"""
        SELECT place, {_WHEN.format("received")} AS time, private,
               json_extract(body, '$.channel') AS channel, json_extract(body, '$.text') AS text,
               json_extract(body, '$.context') AS context, json_extract(body, '$.images') AS images,
               json_extract(body, '$.remark') AS remark, json_extract(body, '$.roles') AS roles,
               json_extract(reading, '$.read') AS screenshot
        FROM requests WHERE asker = ?""",
    "checks": """
        SELECT cards.id, place, page, json_extract(judgement, '$.claim') AS claim,
               json_extract(judgement, '$.verdict') AS verdict
        FROM requests JOIN cards ON request = requests.id JOIN claims ON claims.id = cards.claim
        JOIN verdicts ON verdicts.id = claims.verdict WHERE asker = ?""",
    "language_model_replies": f"""
        SELECT cards.id AS "check", {_WHEN.format("time")} AS time, model_replies.body AS reply
        FROM requests JOIN cards ON request = requests.id
        JOIN model_replies ON model_replies.claim = cards.claim
        WHERE asker = ? AND time >= received""",
    "posts_checked": f"""
        SELECT place, {_WHEN.format("received")} AS time, post,
               json_extract(body, '$.text') AS text, json_extract(body, '$.images') AS images,
               json_extract(reading, '$.read') AS screenshot
        FROM requests WHERE {_THEIR_POSTS}""",
    "legitimacy_choices": f"""
        SELECT pool AS place, joined, {_WHEN.format("time")} AS time FROM consents
        WHERE source = ?""",
    "legitimacy_history": f"""
        SELECT pool AS place, {_WHEN.format("time")} AS time, post, history.topic, confidence,
               json_extract(body, '$.text') AS claim
        FROM history LEFT JOIN claims ON claims.id = history.claim WHERE source = ?""",
    "subscriptions": f"""
        SELECT interest, subject, changes_only, {_WHEN.format("since")} AS since
        FROM subscriptions WHERE owner = ? AND route = 'dm'""",
    "open_disputes": f"""
        SELECT card, {_WHEN.format("time")} AS time, reason, source FROM disputes
        WHERE person = ? AND NOT closed""",
    "disputes_and_moderation": f"""
        SELECT place, {_WHEN.format("time")} AS time, action, card, detail FROM audit
        WHERE person = ?""",
}
_WORDLESS = """
    body = json_set(body, '$.text', '', '$.images', json('[]')), digest = '', author_erased = 0,
    reading = json_set(reading, '$.read', NULL, '$.quote', NULL)"""
_ERASE = (
    f"""UPDATE cards SET page = NULL
        WHERE request IN (SELECT id FROM requests WHERE asker = ?1 OR {_THEIR_POSTS})""",
    """UPDATE cards SET legitimacy = NULL
       WHERE request IN (SELECT id FROM requests WHERE author = ?1)""",
    f"""DELETE FROM readings
        WHERE digest IN (SELECT digest FROM requests WHERE asker = ?1 OR {_THEIR_POSTS})""",
    # Someone else's check of this person's post stands, with no trace of who wrote it.
    f"UPDATE requests SET {_WORDLESS} WHERE +due IS NULL AND {_THEIR_POSTS}",
    f"""UPDATE requests SET author = NULL, sender = NULL,
        body = json_set(body, '$.author', NULL, '$.sender', NULL),
        author_erased = due IS NOT NULL WHERE {_THEIR_POSTS}""",
    "DELETE FROM history WHERE source = ?1",
    "DELETE FROM subscriptions WHERE owner = ?1 AND route = 'dm'",
    "DELETE FROM announced WHERE destination = 'dm:' || ?1",
    "DELETE FROM outbox WHERE person = ?1",
    "DELETE FROM disputes WHERE person = ?1",
    "DELETE FROM audit WHERE person = ?1 AND action = 'dispute'",
    "UPDATE audit SET person = NULL WHERE person = ?1",
)
# A page must keep its address, and its asker must stay known to be able to erase it. A post on X
# cannot be kept without being looked up daily, so its page goes with it.
_HAS_PAGE = f"""(platform != 'x' AND EXISTS (
    SELECT 1 FROM cards WHERE request = requests.id AND {PUBLISHED}))"""
_LISTED = "(SELECT value FROM json_each(?2))"
_BATCH = 500


class PersonalData:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cases = Cases(db)
        self._limits = UsedLimits(db)
        self._unowned = UnownedChecks(db)

    async def export(self, person: Person) -> dict[str, Any]:
        held = {
            name: [dict(row) for row in await self._db.fetch(sql, (person.key,))]
            for name, sql in _HELD.items()
        }
        return {**held, "limits_used": await self._limits.export(person)}

    async def erase(
        self, person: Person, *, keep_refusal: bool, now: dt.datetime | None = None
    ) -> None:
        """`keep_refusal` remembers that they left, where otherwise they would be put back in."""
        now = now or dt.datetime.now(dt.UTC)
        async with self._db.transaction():
            await self._limits.hold(person, now)
            for sql in _ERASE:
                await self._db.execute(sql, (person.key,))
            await self._unowned.disown(person, now)
            await self._drop_requests("asker = ?", (person.key,), keep_corrected=True)
            await self._unowned.prune(now)
            await self._db.execute(
                "DELETE FROM consents WHERE source = ? AND (joined OR NOT ?)",
                (person.key, keep_refusal),
            )

    async def erase_words(self, request: int) -> None:
        """What an answered request holds of the post that it was about."""
        await self._db.execute(f"UPDATE requests SET {_WORDLESS} WHERE id = ?", (request,))

    async def finish_erasures(self, now: dt.datetime) -> None:
        """Delete what erasure had to leave, where the reason has passed."""
        await self._limits.expire(now)
        await self._unowned.prune(now)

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

    async def drop_saved(self, card: int) -> bool:
        """Delete a check that was saved at the command line. Those never expire."""
        saved = f"platform = '{SAVED}' AND id IN (SELECT request FROM cards WHERE id = ?)"
        return bool(await self._drop_requests(saved, (card,)))

    async def expire(self, before: dt.datetime, parsed_before: dt.datetime) -> None:
        """In batches, so that a request never waits long for the writer."""
        cutoff = (before.timestamp(),)
        old = f"""id IN (SELECT id FROM requests WHERE received < ? AND due IS NULL
                         AND platform != '{SAVED}' AND NOT {_HAS_PAGE} LIMIT {_BATCH})"""
        while await self._drop_requests(old, cutoff):
            pass
        await self._db.execute(
            f"""UPDATE requests SET digest = '', reading = json_set(reading, '$.read', NULL),
                    body = json_set(body, '$.text', '', '$.context', '', '$.remark', '',
                                    '$.images', json('[]'), '$.roles', json('[]'))
                WHERE received < ? AND due IS NULL AND digest != '' AND {_HAS_PAGE}""",
            cutoff,
        )
        await self._db.execute("DELETE FROM readings WHERE time < ?", (parsed_before.timestamp(),))
        for sql in (
            """DELETE FROM claims WHERE asked < ?
               AND NOT EXISTS (SELECT 1 FROM cards WHERE claim = claims.id)""",
            "DELETE FROM audit WHERE action = 'dispute' AND time < ?",
            "DELETE FROM history WHERE claim IS NULL AND confidence IS NULL AND time < ?",
            "DELETE FROM disputes WHERE time < ?",
            "DELETE FROM model_replies WHERE time < ?",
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
            dropped = await self._db.change(f"DELETE {chosen}", params)
            cases = [row[0] for row in claims]
            await self._cases.drop_unasked(cases, keep_corrected=keep_corrected)
        return dropped
