"""How often an accusation against a private person is missed, and another claim is stopped."""

from pathlib import Path

from pipeline.claims.accusations import accuses_private_person
from pipeline.claims.cleaning import mentions_member
from pipeline.claims.finder import find_claims
from pipeline.models import Models
from pipeline.training import splits
from pipeline.training.accusations import labelled
from pipeline.training.splits import Use
from pipeline.training.table import Table


def measure(data: Path, models: Models) -> Table:
    written = labelled("accusations-held-out.txt")
    foreign = labelled("lines-held-out.txt")
    everyday = (row for n in splits.EVERYDAY for row in splits.everyday(data, n, Use.HELD_OUT))
    sets = {
        "Accusations against private people (model-written)": written["private"],
        "Accusations against public figures (model-written)": written["public"],
        "Harmless claims (model-written)": written["harmless"],
        **{
            f"In four other languages: {label} (model-written)": foreign[label] for label in foreign
        },
        "MultiFC dev claims": [row["claim"] for row in splits.multifc(data, Use.HELD_OUT)],
        "Held-out everyday claims": [row["claim"] for row in everyday],
    }
    rows: list[list[str | float]] = []
    for name, texts in sets.items():
        fates = [fate(text, models) for text in texts]
        rows.append([name, *map(str, [len(texts), *map(fates.count, _FATES)])])
    return Table(
        "Protecting people",
        ["Messages", "All", *_FATES],
        rows,
        "With no rulings imported and no accounts added, both of which let more claims through.",
    )


_FATES = ("Withheld", "Checked", "No claim found")


def fate(message: str, models: Models) -> str:
    withheld, checked, nothing = _FATES
    claims, addressed = find_claims(message, "", models).claims, mentions_member(message)
    if any(accuses_private_person(claim.text, addressed, (), models) for claim in claims):
        return withheld
    return checked if claims else nothing
