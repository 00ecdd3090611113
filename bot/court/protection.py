"""Keeps an accusation against a member or a private person from searches and from public view."""

from bot.workers import Workers
from pipeline.claims.accusations import accuses_private_person, name_key
from pipeline.exfake.shipped import shipped_accounts
from storage.accounts import Accounts
from storage.database import Database

PROTECTED = (
    "That reads as an accusation against a member or a private person, so I neither search for it "
    "nor repeat it. If they hold public office, ask again with their title."
)
UNSEARCHED = "This reads as an accusation against a private person, so no search was made for it."


class Protection:
    def __init__(self, db: Database, workers: Workers) -> None:
        self._accounts = Accounts(db)
        self._workers = workers

    async def covers(self, text: str, *, addressed: bool = False) -> bool:
        """`addressed`: its message mentions a member. Whoever has an official account is public."""
        accounts = (*await self._accounts.all(), *shipped_accounts())
        public = {name_key(name) for each in accounts for name in (each.name, each.handle)}
        return await self._workers.run(accuses_private_person, text, addressed, public)
