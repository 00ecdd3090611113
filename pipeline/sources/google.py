"""Google's Fact Check API, which searches the ClaimReview markup of many publishers."""

from collections.abc import Collection

from pydantic import BaseModel, Field

from pipeline.sources.claimreview import publisher_of
from pipeline.sources.fields import day_in, is_english, is_on, text_of
from pipeline.sources.politifact import day_of_link
from pipeline.sources.rulings import own_words, parse_ruling, ruling_name
from pipeline.sources.search import RESULTS, keywords
from pipeline.sources.service import Service
from pipeline.types import FactCheck


class _Review(BaseModel):
    url: str = ""
    title: str = ""
    date: str = Field("", alias="reviewDate")
    label: str = Field("", alias="textualRating")
    language: str = Field("", alias="languageCode")


class _Claim(BaseModel):
    text: str = ""
    claimant: str = ""
    date: str = Field("", alias="claimDate")
    reviews: list[_Review] = Field([], alias="claimReview")


class _Reply(BaseModel):
    claims: list[_Claim] = []


async def fact_checks(
    google: Service, key: str, claim: str, trusted: Collection[str]
) -> list[FactCheck]:
    if not (words := keywords(claim)):
        return []
    reply = await google.ask(
        "/v1alpha1/claims:search",
        {"query": " ".join(words), "languageCode": "en", "pageSize": RESULTS},
        _Reply,
        # In a header, the key stays out of every URL that a log or a proxy might keep.
        {"X-Goog-Api-Key": key},
    )
    return [
        FactCheck(
            url=review.url,
            statement=statement,
            rating=parse_ruling(review.label),
            ruling=ruling_name(review.label),
            label=own_words(review.label),
            speaker=text_of(found.claimant) or None,
            stated=day_in(found.date),
            published=day_in(review.date) or day_of_link(review.url),
            title=text_of(review.title) or None,
            publisher=publisher_of(review.url),
        )
        for found in reply.claims
        for review in found.reviews
        if (statement := text_of(found.text)) and review.label
        if is_on(review.url, trusted) and is_english(review.language)
    ]
