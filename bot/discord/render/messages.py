"""Each of the court's notices as a Discord message. Nothing here touches the network."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import discord

from bot import wording
from bot.court.types import Alert, Answer, Card, Cause, Dispute, NewRuling, Notice, Route, Update
from bot.discord.render import card
from bot.discord.render.markup import link, safe, within
from pipeline.types import Rating, Verdict
from storage.xdrafts import Draft, State

EMBEDS = 5950
"""The 6,000 characters that a message's embeds share, less room for delivery's mark."""
CANNOT_SEE = (
    "Discord does not let me read that message from here. Right-click or long-press it and "
    "choose Apps → Check this claim, or paste its text after my name."
)
_DID = {
    "correct": "corrected the verdict",
    "withdraw": "withdrew the verdict",
    "restore": "restored the bot's own verdict",
    "strike": "struck a source, and the claim was judged again",
    "reinstate": "put back what was struck, and the claim was judged again",
    "dismiss": "dismissed it, and the verdict stands",
}


class Button(NamedTuple):
    label: str
    action: str
    subject: int
    style: discord.ButtonStyle = discord.ButtonStyle.secondary


@dataclass(frozen=True, slots=True)
class Message:
    content: str = ""
    embeds: tuple[discord.Embed, ...] = ()
    rows: tuple[tuple[Button, ...], ...] = ()

    def fields(self) -> dict[str, Any]:
        """The arguments for any of discord.py's ways to send or edit."""
        view = discord.ui.View(timeout=None)
        for row, buttons in enumerate(self.rows):
            for label, action, subject, style in buttons:
                name = f"court:{action}:{subject}"
                view.add_item(discord.ui.Button(label=label, custom_id=name, style=style, row=row))
        # Presses are routed by their id alone; a live view would be kept in memory for ever.
        view.stop()
        return {
            "content": self.content or None,
            "embeds": list(self.embeds),
            "view": view,
            "allowed_mentions": discord.AllowedMentions.none(),
        }


def panel(title: str, text: str, *buttons: Button) -> Message:
    shown = discord.Embed(title=title, description=text, colour=card.GREY)
    return Message(embeds=(shown,), rows=(buttons,))


def render(notice: Notice) -> Message:
    match notice.body:
        case Answer() as body:
            return answer(body)
        case Update() as body:
            return update(body, notice.to.route)
        case NewRuling() as body:
            return new_ruling(body)
        case Dispute() as body:
            return outcome(body) if notice.to.route is Route.DM else dispute(body)
        case Alert(text=text):
            return panel("For the operator", safe(text, 2000))


def answer(answered: Answer) -> Message:
    read = (_screenshot(answered.read),) if answered.read else ()
    if line := answered.quote:
        quoted = f"> {safe(line.text, 1200)}\n{card.citation(line, 600)}"
        passage = discord.Embed(description=quoted, colour=card.GREY)
        return Message(safe(answered.note or "", 1000), (passage,))
    if not answered.cards:
        heading = {Verdict.NO_CLAIM: "No claim to check", Verdict.UNVERIFIED: "Unverified"}
        opening = f"**{heading[answered.verdict]}.** " if answered.verdict in heading else ""
        return Message(opening + safe(answered.note or "", 1000), read)
    cards = answered.cards
    budget = (EMBEDS - sum(map(card.weight, read))) // len(cards)
    return Message(
        safe(answered.note or "", 1000),
        (*read, *(card.embed(each, budget) for each in cards)),
        tuple(_controls(each, numbered=len(cards) > 1) for each in cards),
    )


def update(news: Update, route: Route) -> Message:
    now, before = news.card, news.previous.rating
    is_now = now.override.rating.label if now.override and now.override.rating else None
    is_now = is_now or wording.label(now.judgement)
    # A look does not record whose word it was, so it cannot repeat an accusation.
    was = (
        (Rating.FALSE if before is Rating.PANTS_FIRE else before).label if before else "Unverified"
    )
    if now.override and now.override.rating is None:
        opening = (
            f"**Correction:** {wording.who(now.override)} withdrew this verdict, which was {was}."
        )
    elif news.correction:
        opening = f"**Correction:** this was {was}, and is now {is_now}."
    elif news.previous.verdict is not now.judgement.verdict:
        opening = f"**Update:** this was {was}, and is now {is_now}."
    elif news.cause is Cause.STEP:
        opening = f"**Looked again:** this is {'still ' if was == is_now else 'now '}{is_now}."
    else:
        why = "a fact-checker has ruled" if news.cause is Cause.RULING else "a person has acted"
        opening = f"**Update:** {why}, and this is {is_now}."
    buttons = (unfollow(now.id),) if route is Route.DM else _controls(now)
    return Message(opening, (card.embed(now),), (buttons,))


def new_ruling(news: NewRuling) -> Message:
    check = news.check
    shown = discord.Embed(
        title=safe(wording.rated(check), 200),
        description=f"{card.statement(check, 1500)} {link(check.url)}",
        colour=card.COLOURS[check.rating.verdict] if check.rating else card.GREY,
    )
    return Message(f"**New ruling** on {safe(news.subject, 200)}", (shown,))


def dispute(objection: Dispute) -> Message:
    disputed = objection.card
    reason = discord.Embed(
        title=f"Dispute of check {disputed.id}",
        description=f"From <@{objection.by.id}>\n> {safe(objection.reason, 1100)}",
        colour=card.GREY,
    ).add_field(name="Their source", value=link(objection.source) or "*None given.*")
    if objection.decision:
        return Message(f"**Closed.** {_decided(objection)}", (reason, card.embed(disputed, 3800)))
    buttons = (
        Button("Correct", "correct", disputed.id, discord.ButtonStyle.primary),
        Button("Withdraw", "withdraw", disputed.id, discord.ButtonStyle.danger),
        Button("Strike a line", "strike", disputed.id),
        Button("Dismiss", "dismiss", objection.id),
        *(() if disputed.private else (Button("Evidence", "evidence", disputed.id),)),
    )
    return Message("", (reason, card.embed(disputed, 3800)), (buttons,))


def outcome(objection: Dispute) -> Message:
    """For whoever disputed. It does not say which moderator decided."""
    opening = f"**Your dispute of check {objection.card.id} is closed.** {_decided(objection)}"
    return Message(opening, (card.embed(objection.card),))


def _decided(objection: Dispute) -> str:
    if (decision := objection.decision) is None:
        return ""
    did = f"{wording.who(decision).capitalize()} {_DID[decision.action]}"
    return f"{did}.\n> {safe(decision.reason, 1100)}"


def draft(proposed: Draft) -> Message:
    """What would be said on X, whole, so that nobody approves words they have not seen."""
    lines = [safe(line, 3000) for line in proposed.text.splitlines()]
    shown = discord.Embed(
        title=f"Draft {proposed.id} for X: {proposed.kind}",
        description=within(lines, 4096),
        colour=card.GREY,
    )
    if about := f"{safe(proposed.claim, 600)} {link(proposed.url, longest=200)}".strip():
        shown.add_field(name="About", value=about)
    if proposed.state is not State.PENDING:
        by = f" (decided by {safe(proposed.decided_by, 100)})" if proposed.decided_by else ""
        return Message(f"**{proposed.state.capitalize()}**{by}", (shown,))
    buttons = (
        Button("Approve", "approve", proposed.id, discord.ButtonStyle.success),
        Button("Reject", "reject", proposed.id, discord.ButtonStyle.danger),
    )
    return Message("", (shown,), (buttons,))


def unfollow(check: int) -> Button:
    return Button("Unfollow", "unfollow", check)


def _controls(shown: Card, *, numbered: bool = False) -> tuple[Button, ...]:
    which = f" · check {shown.id}" if numbered else ""
    labels = ("Follow", "Evidence", "Dispute")
    return tuple(Button(label + which, label.lower(), shown.id) for label in labels)


def _screenshot(text: str) -> discord.Embed:
    return discord.Embed(
        title="Text read from the image", description=f"> {safe(text, 600)}", colour=card.GREY
    ).set_footer(text="Only these words were checked. The picture itself was not verified.")
