"""`claimcourt verdict`: an editor's word on a stored check. A running bot passes it on."""

from argparse import Namespace

from bot.cli.opening import database, quiet_libraries, ready_court
from bot.court.cards import shown
from bot.court.factory import open_court
from bot.court.service import Court
from bot.court.types import Card, Person, Viewer
from bot.settings import Settings
from bot.terminal import render
from pipeline.limits import Refused
from storage.cards import StoredCards

_DONE = {
    "approve": "Approved, for as long as this rating stands.",
    "unapprove": "No longer approved.",
    "correct": "Corrected.",
    "withdraw": "Withdrawn.",
    "restore": "The bot's own verdict shows again.",
    "strike": "Struck, and judged again.",
    "reinstate": "Put back, and judged again.",
    "dismiss": "Dismissed. The bot tells whoever disputed it.",
}


async def verdict(args: Namespace, settings: Settings) -> int:
    """The editor acts in the place where the check was made, as its moderators would."""
    async with database(settings, existing=True) as db:
        if (stored := await StoredCards(db).get(args.check)) is None:
            raise Refused(f"There is no check {args.check}. `claimcourt export` lists them.")
    platform, _, server = stored.place.partition(":")
    editor = Viewer(Person(platform, "editor"), server or None, moderator=True, editor=True)
    quiet_libraries()
    # Only judging needs every model. The rest load one if it comes to that.
    opening = ready_court if args.act in ("strike", "reinstate") else open_court
    async with opening(settings) as court:
        if args.act == "show":
            print(await _dossier(court, editor, args.check))
        else:
            card = await _act(court, editor, args)
            print(_DONE[args.act], render.card_text(card, court.clock()), sep="\n\n")
    return 0


async def _act(court: Court, editor: Viewer, args: Namespace) -> Card:
    moderation, check = court.moderation, args.check
    match args.act:
        case "approve" | "unapprove":
            return await moderation.approve(editor, check, approved=args.act == "approve")
        case "correct":
            return await moderation.correct(editor, check, args.rating, args.reason, args.source)
        case "withdraw":
            return await moderation.withdraw(editor, check, args.reason)
        case "restore":
            return await moderation.restore(editor, check, args.reason)
        case "dismiss":
            return await moderation.dismiss(editor, check, args.reason)
        case "reinstate":
            return await court.striking.reinstate(editor, check, args.reason)
    lines = await court.striking.lines(editor, check)
    if not 1 <= args.line <= len(lines):
        raise Refused(f"There is no line {args.line}. `verdict show {check}` numbers them.")
    return await court.striking.strike(editor, check, lines[args.line - 1], args.reason)


async def _dossier(court: Court, editor: Viewer, check: int) -> str:
    card = shown(await court.moderation.reviewable(editor, check))
    return render.review_text(
        card,
        await court.striking.lines(editor, check),
        await court.striking.struck(editor, check),
        [(each.reason, each.source) for each in await court.moderation.disputes(editor, check)],
    )
