"""A page's bytes as text, in the encoding that a browser would take."""

from bs4.dammit import EncodingDetector, UnicodeDammit

# Pages that name these mean windows-1252, whose quotes and dashes would become control codes.
_WESTERN = {"iso-8859-1", "iso8859-1", "latin1", "latin-1", "ascii", "us-ascii"}


def decoded(body: bytes, charset: str | None = None) -> str:
    """`charset` is the server's word. After it come UTF-8, the page's own word, and a guess."""
    declared = EncodingDetector.find_declared_encoding(body[:4096], is_html=True)
    markup = UnicodeDammit(
        body, _meant(charset), is_html=True, user_encodings=["utf-8", *_meant(declared)]
    )
    return markup.unicode_markup or ""


def opening(body: bytes, limit: int) -> bytes:
    """At most `limit` bytes. Half a character would make the whole body fail as UTF-8."""
    return body[:limit].rstrip(bytes(range(128, 256))) if len(body) > limit else body


def _meant(name: str | None) -> list[str]:
    if not name:
        return []
    return ["utf-8", "windows-1252"] if name.lower() in _WESTERN else [name]
