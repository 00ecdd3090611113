"""All that the X adapter may use of the database."""

from collections.abc import Callable
from contextlib import AbstractAsyncContextManager

from storage.cursors import Cursors
from storage.database import Database
from storage.limits import UsedLimits
from storage.xdrafts import XDrafts
from storage.xmentions import XMentions
from storage.xspending import XSpending


class XStore:
    def __init__(self, db: Database) -> None:
        self.drafts = XDrafts(db)
        self.mentions = XMentions(db)
        self.spending = XSpending(db)
        self.limits = UsedLimits(db)
        self.cursors = Cursors(db)
        self.transaction: Callable[[], AbstractAsyncContextManager[object]] = db.transaction
