"""Commands that steer a running bot from another process, through the database."""

import getpass
import os
import shlex
import subprocess
import sys
import tempfile
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from bot.cli.opening import database
from bot.court.pause import Pause
from bot.settings import Settings
from bot.wording import counted
from bot.x.editing import postable
from pipeline.limits import Refused
from pipeline.text.printing import printable
from storage.xdrafts import Draft, Kind, State, XDrafts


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
        if args.decision == "edit":
            await _edit(store, args.id, args.text)
            return 0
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


async def _edit(store: XDrafts, id_: int, typed: str | None) -> None:
    if (draft := await store.get(id_)) is None:
        raise Refused(f"There is no draft {id_}.")
    if draft.state is not State.PENDING:
        raise Refused(f"Draft {id_} is already {draft.state}.")
    if draft.kind is Kind.DM:
        raise Refused("Only a reply or a post can be edited.")
    written = _typed(typed, draft.text)
    try:
        text = postable(written)
    except Refused as refusal:
        # What was written in an editor exists nowhere else.
        raise Refused(f"{refusal}\n{written}" if typed is None else str(refusal)) from None
    # The first line is the verdict, so an editor who changes it no longer approves the bot's.
    same = text.splitlines()[0] == draft.text.splitlines()[0]
    if not await store.edit(id_, text, draft.rating if same else None):
        raise Refused(f"Draft {id_} was decided or replaced meanwhile. Your text was:\n{text}")
    print(_shown(replace(draft, text=text)))
    if draft.rating and not same:
        print("The check keeps its verdict. `claimcourt verdict` changes that.", file=sys.stderr)
    print(f"Send it with `claimcourt drafts approve {id_}`.", file=sys.stderr)


def _typed(text: str | None, old: str) -> str:
    if text == "-":
        return sys.stdin.buffer.read().decode("utf-8-sig", "surrogateescape")
    if text is not None:
        return text
    if not (editor := os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise Refused("Give the new text after the number, or set EDITOR.")
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "draft.txt")
        file.write_text(old, "utf-8")
        if subprocess.run([*shlex.split(editor), file], check=False).returncode:
            raise Refused("The editor failed, so the draft is unchanged.")
        return file.read_text("utf-8-sig", "surrogateescape")


def _shown(draft: Draft) -> str:
    head = f"#{draft.id} {draft.kind}, {draft.created:%Y-%m-%d %H:%M} UTC {draft.url or ''}"
    claim = [f"Claim: {draft.claim} (check {draft.card})"] if draft.claim else []
    lines = [head, *claim, *(f"| {line}" for line in draft.text.splitlines())]
    return "\n".join(map(printable, lines))
