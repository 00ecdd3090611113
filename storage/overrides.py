"""The claims in one place that an override might be carried between."""

from dataclasses import dataclass

from pipeline.types import Claim
from storage.codec import decode
from storage.database import Database, Row
from storage.records import Override

_LATEST = 5000
_FAMILY = "coalesce(family, claims.key)"


@dataclass(frozen=True, slots=True)
class Wording:
    case: int
    family: str
    claim: Claim
    vector: bytes
    override: Override | None


class StoredOverrides:
    def __init__(self, db: Database) -> None:
        self._db = db

    async def of(self, case: int, place: str) -> Override | None:
        sql = "SELECT body FROM overrides WHERE claim = ? AND place = ?"
        row = await self._db.fetch_one(sql, (case, place))
        return decode(Override, row[0]) if row else None

    async def given(self, place: str) -> list[Wording]:
        """The claims that a person there has ruled on, the latest case of each."""
        rows = await self._db.fetch(
            f"""SELECT max(id), {_FAMILY}, claims.body, vector, overrides.body
                FROM overrides JOIN claims ON id = claim
                WHERE place = ? AND json_extract(overrides.body, '$.origin') IS NULL
                GROUP BY 2 ORDER BY 1 DESC LIMIT {_LATEST}""",
            (place,),
        )
        return [_wording(row) for row in rows]

    async def open_to(self, place: str, origin: str) -> list[Wording]:
        """The claims asked there that have no override, or only one carried over from `origin`."""
        rows = await self._db.fetch(
            f"""SELECT id, {_FAMILY}, claims.body, vector, overrides.body
                FROM claims LEFT JOIN overrides ON claim = id AND place = ?1
                WHERE id IN (SELECT cards.claim FROM requests JOIN cards ON request = requests.id
                             WHERE requests.place = ?1)
                AND (overrides.body IS NULL OR json_extract(overrides.body, '$.origin') = ?2)
                AND family != ?2 ORDER BY id DESC LIMIT {_LATEST}""",
            (place, origin),
        )
        return [_wording(row) for row in rows]

    async def carried(self, place: str, origin: str) -> list[int]:
        """The cases there whose override is carried over from that family."""
        rows = await self._db.fetch(
            "SELECT claim FROM overrides WHERE place = ? AND json_extract(body, '$.origin') = ?",
            (place, origin),
        )
        return [row[0] for row in rows]

    async def is_known(self, place: str, family: str) -> bool:
        """Whether the claim has been asked there in these words, or has an override already."""
        return bool(
            await self._db.fetch_one(
                """SELECT 1 FROM claims WHERE family = ?2 AND (
                       EXISTS (SELECT 1 FROM overrides WHERE claim = claims.id AND place = ?1)
                       OR EXISTS (SELECT 1 FROM cards CROSS JOIN requests ON requests.id = request
                                  WHERE claim = claims.id AND place = ?1))""",
                (place, family),
            )
        )


def _wording(row: Row) -> Wording:
    case, family, claim, vector, override = row
    ruled = decode(Override, override) if override else None
    return Wording(case, family, decode(Claim, claim), vector, ruled)
