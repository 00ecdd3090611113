"""The stated limits on what people bring. Each is well above the largest real case seen."""

CLAIM_CHARS = 1_000
"""One claim. The longest of 22,889 PolitiFact statements has 446 characters."""
TEXT_CHARS = 200_000
"""A message, thread or article in which claims are sought: about 30,000 words."""
PAGE_BYTES = 10 * 2**20
"""A fetched page or feed, after decompression."""
FEED_BYTES = 2_000 * 2**20
"""Downloaded ClaimReview. Data Commons' feed has about 200 MB."""
IMAGE_BYTES = 20 * 2**20
IMAGE_PIXELS = 50_000_000
"""Lets a 48-megapixel phone photograph through."""
DOCUMENT_BYTES = 20 * 2**20
"""A PDF, .docx or .xlsx file."""
UNPACKED_BYTES = 100 * 2**20
"""A .docx or .xlsx, which is a zip archive, once unpacked."""
DOCUMENT_PAGES = 500
DOCUMENT_SECONDS = 60
DOCUMENT_MEMORY = 2**30
"""For the process that parses one. A PDF does not say how large its pages unpack."""
SENTENCES = 3_000
"""A text that is checked in full. A 90-minute debate has about 1,400."""
REPORTS = 300
"""Reports for one claim. LIAR-RAW, the longest public set, has at most 30."""
REPORT_CHARS = 2_000_000
"""All of one claim's reports together."""
URL_CHARS = 4_096


class Refused(ValueError):
    """Input that will not be checked. The message is written for the person who sent it."""


def require_within(size: int, limit: int, what: str, unit: str = "characters") -> None:
    """Refuse `what` ("That text") when its size is past the limit."""
    if size > limit:
        raise Refused(f"{what} has {size:,} {unit}; the limit is {limit:,}.")
