"""Struck evidence. A case is shared by all who ask, so a place that strikes gets its own copy."""

from storage.cases import Cases, Strikes
from storage.codec import decode, encode
from storage.database import Database


class StoredStrikes:
    def __init__(self, db: Database) -> None:
        self._db = db
        self._cases = Cases(db)

    async def of(self, family: str, place: str) -> Strikes | None:
        """What this place has struck for the claim, on whatever date it was made."""
        row = await self._db.fetch_one(
            """SELECT strikes.body FROM claims JOIN strikes ON claim = id
               WHERE family = ? AND place = ? ORDER BY id DESC""",
            (family, place),
        )
        return decode(Strikes, row[0]) if row else None

    async def set(self, case: int, strikes: Strikes) -> None:
        await self._db.execute(
            "REPLACE INTO strikes VALUES (?, ?, ?)", (case, strikes.place, encode(strikes))
        )

    async def set_apart(self, case: int, place: str, key: str) -> int:
        """Copy a case under a new key, and move to the copy all that the place has of it."""
        async with self._db.transaction():
            copy = await self._copied("claims", case, key=key)
            names = {"case": case, "copy": copy, "place": place}
            await self._db.execute(
                """UPDATE cards SET claim = :copy WHERE claim = :case
                   AND (SELECT place FROM requests WHERE id = request) = :place""",
                names,
            )
            for (verdict,) in await self._db.fetch(
                "SELECT id FROM verdicts WHERE claim = ? ORDER BY id", (case,)
            ):
                moved = (await self._copied("verdicts", verdict, claim=copy), copy, verdict)
                for sql in (
                    "UPDATE cards SET since = ? WHERE claim = ? AND since = ?",
                    "UPDATE claims SET verdict = ? WHERE id = ? AND verdict = ?",
                ):
                    await self._db.execute(sql, moved)
            for sql in (
                "INSERT INTO evidence SELECT :copy, reports FROM evidence WHERE claim = :case",
                """INSERT INTO quotations
                   SELECT post, :copy, url FROM quotations WHERE claim = :case""",
                "UPDATE overrides SET claim = :copy WHERE claim = :case AND place = :place",
                "UPDATE approvals SET claim = :copy WHERE claim = :case AND place = :place",
                "UPDATE history SET claim = :copy WHERE claim = :case AND pool = :place",
            ):
                await self._db.execute(sql, names)
            await self._cases.drop_unasked([case], keep_corrected=True)
        return copy

    async def _copied(self, table: str, id: int, **changes: object) -> int:
        [row] = await self._db.fetch(f"SELECT * FROM {table} WHERE id = ?", (id,))
        values = dict(row) | changes | {"id": None}
        marks = ", ".join("?" * len(values))
        await self._db.execute(f"INSERT INTO {table} VALUES ({marks})", [*values.values()])
        [added] = await self._db.fetch("SELECT last_insert_rowid()")
        return int(added[0])
