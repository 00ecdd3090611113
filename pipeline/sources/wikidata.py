"""The official accounts of a name that the directory does not know."""

import re

from pydantic import BaseModel

from pipeline.sources.fields import is_web
from pipeline.sources.service import Service
from pipeline.types import Account

_PLATFORMS = {"P2002": "x", "P12361": "bluesky", "P1019": "rss"}
_HANDLES = {"x": re.compile(r"\w{1,15}", re.ASCII), "bluesky": re.compile(r"[\w.-]+\.\w+")}
_ENDED = "P582"
_INSTANCE_OF = "P31"
# Disambiguation pages, family names, given names and scholarly articles share names with the
# entities that people mean, and are never meant themselves.
_NEVER_MEANT = {"Q4167410", "Q101352", "Q202444", "Q12308941", "Q11879590", "Q13442814"}
_CANDIDATES = 5
_DOMINANCE = 5
"""How many times as many Wikipedias as any namesake an entity needs, to be the one meant."""


class _Match(BaseModel):
    text: str = ""


class _Hit(BaseModel):
    id: str
    label: str = ""
    match: _Match = _Match()


class _Hits(BaseModel):
    search: list[_Hit]


class _Value(BaseModel):
    value: object = None


class _Snak(BaseModel):
    datavalue: _Value = _Value()


class _Statement(BaseModel):
    mainsnak: _Snak
    rank: str = "normal"
    qualifiers: dict[str, object] = {}


class _Entity(BaseModel):
    claims: dict[str, list[_Statement]] = {}
    sitelinks: dict[str, object] = {}

    def current(self, prop: str) -> list[object]:
        """The preferred values or else the normal ones, without those that have ended."""
        live = [s for s in self.claims.get(prop, []) if _ENDED not in s.qualifiers]
        ranked = [[s for s in live if s.rank == rank] for rank in ("preferred", "normal")]
        return [statement.mainsnak.datavalue.value for statement in ranked[0] or ranked[1]]

    @property
    def can_be_meant(self) -> bool:
        kinds = (kind.get("id") for kind in self.current(_INSTANCE_OF) if isinstance(kind, dict))
        return not any(str(kind) in _NEVER_MEANT for kind in kinds)


class _Entities(BaseModel):
    entities: dict[str, _Entity]


async def official_accounts(wikidata: Service, name: str) -> tuple[Account, ...]:
    """No accounts where the name is unknown or ambiguous: a namesake's denial would mislead."""
    search = {"action": "wbsearchentities", "search": name, "language": "en", "format": "json"}
    hits = (await wikidata.ask("/w/api.php", search, _Hits)).search
    labels = {
        hit.id: hit.label or name
        for hit in hits
        if name.casefold() in (hit.label.casefold(), hit.match.text.casefold())
    }
    if not labels:
        return ()
    ids = "|".join(list(labels)[:_CANDIDATES])
    query = {"action": "wbgetentities", "ids": ids, "props": "claims|sitelinks", "format": "json"}
    entities = (await wikidata.ask("/w/api.php", query, _Entities)).entities
    ranked = sorted(
        (id_ for id_, entity in entities.items() if id_ in labels and entity.can_be_meant),
        key=lambda id_: -len(entities[id_].sitelinks),
    )
    fame = [len(entities[id_].sitelinks) for id_ in ranked]
    if not ranked or (len(fame) > 1 and fame[0] < _DOMINANCE * max(fame[1], 1)):
        return ()
    return tuple(
        Account(labels[ranked[0]], platform, handle, (name,), ranked[0])
        for prop, platform in _PLATFORMS.items()
        for handle in entities[ranked[0]].current(prop)[:2]
        if isinstance(handle, str)
        and (is_web(handle) if platform == "rss" else _HANDLES[platform].fullmatch(handle))
    )
