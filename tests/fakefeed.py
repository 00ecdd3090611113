"""Data Commons' ClaimReview feed, in its documented shape."""

import datetime as dt
import json


def entry(url, statement, label="False", day=dt.date(2021, 6, 1), *, why=None, **fields):
    review = {
        "@context": "http://schema.org",
        "@type": "ClaimReview",
        "author": {"@type": "Organization", "name": "PolitiFact", "url": "https://politifact.com"},
        "claimReviewed": statement,
        "datePublished": str(day),
        "itemReviewed": {"@type": "Claim", "author": {"@type": "Person", "name": "Viral post"}},
        "reviewRating": {"@type": "Rating", "alternateName": label, "ratingExplanation": why},
        "url": url,
    }
    return {"@type": "DataFeedItem", "dateCreated": f"{day}T12:00:00Z", "item": [review | fields]}


def data_feed(*entries):
    return json.dumps({"@type": "DataFeed", "dataFeedElement": entries}).encode()
