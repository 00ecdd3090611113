"""Commands that steer a running bot from another process, through the database."""

import getpass
import sys
from argparse import Namespace

from bot.cli.opening import database
from bot.court.pause import Pause
from bot.settings import Settings
from bot.terminal.printing import printable
from bot.wording import counted
from storage.xdrafts import Draft, XDrafts


async def pause(args: Namespace, settings: Settings) -> int:
    async with database(settings, existing=True) as db:
        await Pause(db).set(True)
    print("Paused: no requests are taken until `claimcourt resume`.")
    return 0


async def resume(args: Namespace, settings: Settings) -> int:
    async with database(settings, existing=True) as db:
        await Pause(db).set(False)
    print("Taking requests again.")
    return 0


async def drafts(args: Namespace, settings: Settings) -> int:
    async with database(settings, existing=True) as db:
        store = XDrafts(db)
        if args.decision:
            decided = [await _decide(store, args.decision, id_) for id_ in args.ids]
            return 0 if all(decided) else 1
        pending = await store.pending()
    for draft in pending:
        print(_shown(draft), end="\n\n")
    print(f"{counted(len(pending), 'draft')} to review.", file=sys.stderr)
    return 0


async def _decide(store: XDrafts, decision: str, id_: int) -> bool:
    decide, done = (
        (store.approve, "approved") if decision == "approve" else (store.reject, "rejected")
    )
    if await decide(id_, f"{getpass.getuser()} (command line)"):
        print(f"Draft {id_} is {done}.")
        return True
    draft = await store.get(id_)
    why = f"Draft {id_} is already {draft.state}." if draft else f"There is no draft {id_}."
    print(why, file=sys.stderr)
    return False


def _shown(draft: Draft) -> str:
    head = f"#{draft.id} {draft.kind}, {draft.created:%Y-%m-%d %H:%M} UTC {draft.url or ''}"
    claim = [f"Claim: {draft.claim}"] if draft.claim else []
    lines = [head, *claim, *(f"| {line}" for line in draft.text.splitlines())]
    return "\n".join(map(printable, lines))
