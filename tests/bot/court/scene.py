"""What the service's tests share: an invented town, and people who ask about it."""

from itertools import count

from bot.court.types import Answer, Interest, Person, Request, Viewer
from pipeline.types import FactCheck, Rating
from storage.requests import Requests

SIGNED = "The mayor of Elmtown signed Bill 12."
BRIDGE = "Elmtown's new bridge cost $400 million."
LIBRARY = "The Elmtown library closed three branches in 2025."

_keys = count(1)


def member(name="ann", server="town", moderator=False):
    return Viewer(Person("chat", name), server, moderator)


ANN, BEN, MOD = member("ann"), member("ben"), member("mod", moderator=True)
OUTSIDER = member("zoe", "elsewhere")


def request(text=SIGNED, asker=ANN, **details):
    key = details.pop("key", None) or f"m{next(_keys)}"
    return Request(key, asker, text, f"reply-to-{key}", **details)


async def ask(court, text=SIGNED, asker=ANN, **details) -> Answer:
    made = request(text, asker, **details)
    await court.submit(made)
    await court.drain()
    return await court.cards.answer_to(await Requests(court.db).find("chat", made.key))


async def card(court, text=SIGNED, asker=ANN, **details):
    return (await ask(court, text, asker, **details)).cards[0]


async def later(court, **delta):
    court.clock.advance(**delta)
    await court.sweep()
    await court.drain()


async def rule(court, statement=BRIDGE, rating=Rating.FALSE, **details):
    """A ruling is published today."""
    url = f"https://www.politifact.com/factchecks/{'-'.join(statement.lower().split()[:5])}/"
    details = {"published": court.clock().date(), **details}
    check = FactCheck(url, statement, rating, rating or "unheard-of", **details)
    await court.known.add([check])
    await later(court)
    return check


async def follow(court, followed, viewer=BEN, **options):
    return await court.subscriptions.add(viewer, Interest.CHECK, str(followed.id), **options)


def reports_that_it_was_signed():
    """What a search finds."""
    texts = (
        "The mayor of Elmtown signed Bill 12 on Monday at city hall.",
        "Bill 12 became law in Elmtown after the mayor signed it this week.",
    )
    return [
        {"url": f"https://news{n}.example/bill", "title": "Bill 12", "content": text}
        for n, text in enumerate(texts)
    ]
