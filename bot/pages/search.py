"""The search form, read from a query string."""

import datetime as dt
from collections.abc import Mapping
from typing import Literal, Self
from urllib.parse import urlencode

from pydantic import BaseModel, Field, ValidationError, field_validator

from pipeline.exfake.source import OTHER, TOPICS
from pipeline.limits import Refused
from pipeline.types import Verdict
from storage.catalogue import Query

LONGEST, LAST_PAGE = 300, 50
KINDS = {"checks": "Checks", "rulings": "Published rulings"}
VERDICTS = {"true": "True", "half": "Half true", "false": "False", "unverified": "No verdict"}
ALL_TOPICS = {topic: topic.capitalize() for topic in (*TOPICS, OTHER)}
_ADVICE = {
    "q": f"A search can have up to {LONGEST} characters.",
    "speaker": f"A name can have up to {LONGEST} characters.",
    "since": "Write the first date as 2024-05-31.",
    "until": "Write the last date as 2024-05-31.",
    "page": f"Results go from page 1 to page {LAST_PAGE}. Add a word or a filter to see others.",
}


class Search(BaseModel):
    q: str = Field(default="", max_length=LONGEST)
    kind: Literal["checks", "rulings"] | None = None
    verdict: Literal["true", "half", "false", "unverified"] | None = None
    topic: str | None = None
    speaker: str = Field(default="", max_length=LONGEST)
    since: dt.date | None = None
    until: dt.date | None = None
    page: int = Field(default=1, ge=1, le=LAST_PAGE)

    @field_validator("topic")
    @classmethod
    def _known(cls, topic: str) -> str:
        if topic not in ALL_TOPICS:
            raise ValueError("unknown")
        return topic

    @classmethod
    def read(cls, fields: Mapping[str, str]) -> Self:
        """A browser sends the fields that were left empty too."""
        try:
            return cls.model_validate({k: v.strip() for k, v in fields.items() if v.strip()})
        except ValidationError as error:
            name = str(error.errors()[0]["loc"][0])
            raise Refused(_ADVICE.get(name, f"Choose the {name} from its list.")) from None

    @property
    def query(self) -> Query:
        verdict = Verdict(self.verdict) if self.verdict else None
        return Query(self.q, verdict, self.topic, self.speaker, self.since, self.until)

    @property
    def filtered(self) -> bool:
        return bool(self.model_fields_set - {"q", "page"})

    def link(self, kind: str, page: int) -> str:
        fields = self.model_dump(exclude_defaults=True) | {"kind": kind, "page": page}
        return f"search?{urlencode(fields)}"
