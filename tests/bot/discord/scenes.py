"""Claims and evidence that the Discord tests share, so that the models read each only once."""

from tests.fakeweb import article

RATED = "Wind turbine noise causes cancer."
RULING = "PolitiFact rated this Pants on Fire on 8 Apr 2019"
NEW = "The Harwick town council closed the Elm Street library in March."
DENIALS = (
    "The Harwick town council did not close the Elm Street library in March, the clerk said.",
    "The Elm Street library in Harwick was never closed and stayed open throughout March.",
    "Records show that Harwick's council voted in March to keep the Elm Street library open.",
)


def found(web, texts=DENIALS):
    """Make the search find these, each on a site of its own."""
    web.results = [
        {"url": f"https://paper{n}.example/story", "title": "", "content": text}
        for n, text in enumerate(texts)
    ]


def text(message):
    """Everything that a message shows."""
    parts = [message.content]
    for embed in message.embeds:
        parts += [embed.title, embed.description, embed.footer.text]
        parts += [part for field in embed.fields for part in (field.name, field.value)]
    return "\n".join(filter(None, parts))


def number(card):
    return int(card.embeds[-1].footer.text.split()[1])


def buried(web):
    """Make the search find a wall, and a long page with a denial in its middle. Gives its link."""
    filler = [f"Members discussed planning application {n} and then adjourned." for n in range(150)]
    web.result("/wall", article("Before you continue", "We use cookies."), site="localhost")
    return web.result("/minutes", article("Minutes", *filler[:90], DENIALS[1], *filler[90:]))
