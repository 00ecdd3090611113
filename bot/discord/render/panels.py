"""What commands and buttons show to the one person who used them."""

import datetime as dt
from collections.abc import Sequence

import discord
from discord.utils import format_dt

from bot import wording
from bot.court.types import (
    Act,
    Card,
    Exhibit,
    Grounds,
    History,
    Interest,
    Route,
    ServerRules,
    Status,
    Subscription,
)
from bot.discord.render import card, results
from bot.discord.render.markup import emphasised, link, safe, size, within
from bot.discord.render.messages import EMBEDS, Button, Message, panel

_TEXT = 4000
_ROLES = {
    "fact-check": "Fact-check",
    "official": "Official post",
    "for": "Supports the claim",
    "against": "Contradicts the claim",
}


def introduction(bot: str, privacy_url: str) -> Message:
    policy = f"\nPrivacy policy: {link(privacy_url)}" if privacy_url else ""
    return panel(
        "I check claims, and cite what I find",
        f"**Ask**\n• Mention {bot} with a claim, a link or a screenshot\n"
        "• Right-click or long-press any message, then Apps → Check this claim\n"
        "• `/check`, with `private` if only you should see it\n"
        "• `/checkall`, for every claim in a speech, transcript or article\n"
        "• Send or forward it to me in a direct message\n\n"
        "**Read the answer**\nIts first line says whether a fact-checker ruled on the claim or I "
        "estimated from sources. An estimate can be wrong, so follow the links. With too little "
        "evidence I say Unverified, which does not mean false. I estimate in English, "
        "Spanish, French, German and Portuguese.\n\n"
        "**Follow** sends you my later looks, **Evidence** shows my reasons, and **Dispute** "
        "reports a mistake to the moderators. Reply to an answer with “why?”, “source?” or "
        "“what about the other side?” to hear more.\n\n"
        "**More**\n`/search` `/trending` `/history` `/subscribe` `/unsubscribe` `/subscriptions` "
        "`/legitimacy` `/status`\nModerators: `/settings` `/verdict` `/audit` `/pause` `/resume`\n"
        f"`/mydata` exports or erases everything that I hold about you.{policy}",
    )


def evidence(grounds: Grounds) -> Message:
    judgement = grounds.card.judgement
    scores = judgement.scores
    source = "shown only to its owner" if grounds.source_hidden else f"**{scores.source:.0f}**"
    shown = discord.Embed(
        title=f"Evidence for check {grounds.card.id}",
        description=f"> {safe(judgement.claim, 400)}\n\n"
        f"Fact-checks: **{scores.fact:.0f}**\nSource's legitimacy: {source}\n"
        f"Official accounts: **{scores.entity:.0f}**\nReports: **{scores.evidence:.0f}**\n\n"
        + safe(wording.failures(judgement), 200),
        colour=card.GREY,
    ).set_footer(
        text="Scores run from 0 (false) to 100 (true); 50 is nothing to go on. "
        + ("The words in bold weighed most." if grounds.exhibits else "No text bore on the claim.")
    )
    for exhibit in grounds.exhibits[:12]:
        name, value = _ROLES[exhibit.role], _exhibit(exhibit)
        if card.weight(shown) + size(name + value) <= EMBEDS:
            shown.add_field(name=name, value=value, inline=False)
    return Message(embeds=(shown,))


def _exhibit(exhibit: Exhibit) -> str:
    cited = card.citation(exhibit.line, 400)
    return f"{emphasised(exhibit.line.text, exhibit.decisive, 440)} {cited}".strip() or "…"


def checks(cards: Sequence[Card]) -> Message:
    lines = map(results.row, cards)
    return panel("Past checks", within(lines, _TEXT) or "No check that you may see matches.")


def interest(subscription: Subscription) -> str:
    """What is followed, as plain text."""
    if subscription.interest is Interest.CHECK:
        return f"check {subscription.subject}: {subscription.label}"
    return f"new rulings on {subscription.label}"


def subscription(followed: Subscription) -> str:
    where = f"in <#{followed.to.id}>" if followed.to.route is Route.CHANNEL else "by DM"
    often = "changes only" if followed.changes_only else "every step"
    often = f", {often}" if followed.interest is Interest.CHECK else ""
    return f"{safe(interest(followed), 110)} ({where}{often})"


def subscriptions(followed: Sequence[Subscription]) -> Message:
    lines = within((f"**{each.id}** · {subscription(each)}" for each in followed), _TEXT)
    if hidden := len(followed) - len(lines.splitlines()):
        lines += f"\n…and {hidden} more, which `/unsubscribe` can search."
    return panel("Subscriptions", lines or "None. Press Follow on a card, or use `/subscribe`.")


def legitimacy(history: History, *, choice: bool) -> Message:
    """`choice`: whether the reader may join or leave from here."""
    own, overall = history.kind == "member", history.overall
    noun = "ruling" if history.kind == "figure" else "checked post"
    text = f"**{overall.score:.0f}** out of 100, from {wording.counted(overall.count, noun)}."
    if history.start:
        text += f" {wording.starting_score(history.start)}"
    elif not overall.count:
        text += " Everyone starts at 50."
    if own:
        kept = "is" if history.kept else "is not"
        text += f"\nA history of your posts {kept} being kept in this server. Only you can see it."
    shown = discord.Embed(
        title="Your legitimacy" if own else f"Legitimacy of {safe(history.name, 100)}",
        description=text,
        colour=card.GREY,
    ).set_footer(
        text="It covers only claims that someone chose to check, so it is no measure of honesty. "
        "It can move a confidence, never a verdict."
    )
    topics = (
        f"{safe(topic, 40)}: **{standing.score:.0f}** from {standing.count:,}"
        for topic, standing in sorted(history.topics.items(), key=lambda item: -item[1].count)[:8]
    )
    latest = (
        f"{format_dt(entry.time, 'd')} · **{entry.confidence:.0f}** {safe(entry.claim, 140)}"
        for entry in reversed(history.entries[-5:])
    )
    for name, lines in (("By topic", topics), ("Latest", latest)):
        if value := within(lines, card.FIELD):
            shown.add_field(name=name, value=value, inline=False)
    button = Button("Leave and erase", "leave", 0) if history.kept else Button("Join", "join", 0)
    return Message(embeds=(shown,), rows=((button,),) if choice else ())


_PAGES = (
    "on. Where the operator serves them, anyone on the web can read each new public check from a "
    "channel that everyone here can read, without its asker's name. Off hides them all."
)


def rules(chosen: ServerRules) -> Message:
    review = chosen.review_channel
    lines = [
        f"Channels: {' '.join(f'<#{id}>' for id in chosen.channels[:60]) or 'all'}",
        f"Roles: {' '.join(f'<@&{id}>' for id in chosen.roles[:60]) or 'everyone'}",
        f"Answers: {'private' if chosen.private else 'public'}",
        f"Cooldown: {f'{chosen.cooldown} s for each member' if chosen.cooldown else 'none'}",
        f"Daily quota: {wording.counted(chosen.quota, 'request') if chosen.quota else 'none'}",
        f"Review channel: {f'<#{review}>' if review else 'none'}",
        f"Web pages: {_PAGES if chosen.pages else 'off'}",
        "**Paused.** `/resume` starts me again." if chosen.paused else "",
    ]
    return panel("Settings for this server", "\n".join(filter(None, lines)))


def audit(acts: Sequence[Act]) -> Message:
    lines = (
        f"{format_dt(act.time)} · {_actor(act.by)} · "
        f"**{act.action}**{f' check {act.card}' if act.card else ''} · {safe(act.detail, 200)}"
        for act in acts
    )
    return panel("Audit log", within(lines, _TEXT) or "Nothing has been changed or disputed.")


def _actor(id: str | None) -> str:
    if id is None:
        return "someone since erased"
    return "an editor, at the command line" if id == "editor" else f"<@{id}>"


def status(now: Status, *, spending: bool, errors: bool) -> Message:
    """Error texts can name the operator's own servers and paths, so they are not for everyone."""
    lines = [
        "**Paused by the operator.**" if now.paused else "",
        f"**{safe(now.trouble, 300)}**" if now.trouble and errors else "",
        f"Queue: {now.waiting:,} of {now.capacity:,}",
        f"Claims to look at again: {now.open_claims:,}",
        f"Messages waiting to be sent: {now.unsent:,}",
        f"Known rulings: {now.rulings:,}",
        *(safe(note, 300) for note in now.notes if spending),
    ]
    for source in now.sources:
        error = source.last_error and (safe(source.last_error, 150) if errors else "failing")
        trouble = f" (**{error}**)" if error else ""
        lines.append(f"{safe(source.name, 60)}: {_answered(source.last_success)}{trouble}")
    return panel("Status", within(lines, _TEXT))


def _answered(time: dt.datetime | None) -> str:
    return f"answered {format_dt(time, 'R')}" if time else "has not answered yet"
