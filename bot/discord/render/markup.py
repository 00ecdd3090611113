"""Text from users and sources made inert in Discord's Markdown, and links that cannot lie."""

import re
import unicodedata
from collections.abc import Iterable
from urllib.parse import quote

from yarl import URL

from bot.wording import shorten

# discord.py's own escaping leaves `<t:…>`, `<#…>` and bare links live, and can be nested around.
_SYNTAX = re.compile(r"[\\*_~`|\[\]<>#]|:(?=/)|^[-+]|(?<=\d)[.)](?= )")
_HOST = re.compile(r"[a-z0-9.-]{1,253}")
_ZERO_WIDTH_JOINER = "\u200d"


def size(text: str) -> int:
    """Length in UTF-16 units, the stricter of the two ways that Discord might count."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def one_line(text: str) -> str:
    """Without line breaks, or the invisible characters that reorder or hide text."""
    visible = (
        character
        for character in " ".join(text.split())
        if character == _ZERO_WIDTH_JOINER
        or unicodedata.category(character) not in ("Cc", "Cf", "Cs")
    )
    return " ".join("".join(visible).split())


def escape(text: str) -> str:
    return _SYNTAX.sub(r"\\\g<0>", text).replace("@", "@\u200b")


def safe(text: str, limit: int) -> str:
    """Someone else's words, shortened to `limit`, that will show as typed and do nothing."""
    return escape(shorten(one_line(text), limit, lambda part: size(escape(part))))


def plain(text: str, limit: int) -> str:
    """The same for places that show no Markdown: footers, labels and choices."""
    return shorten(one_line(text).replace("@", "@\u200b"), limit, size)


def emphasised(text: str, spans: Iterable[tuple[int, int]], limit: int) -> str:
    """`text` with the character spans in bold, starting near the first if it is too long."""
    marked = {index for start, end in spans for index in range(start, end)}
    words = [
        (escape(one_line(word[0])), not marked.isdisjoint(range(*word.span())))
        for word in re.finditer(r"\S+", text)
    ]
    shown = [f"**{word}**" if bold else word for word, bold in words if word]
    first = next((index for index, word in enumerate(shown) if word.startswith("**")), 0)
    if size(" ".join(shown)) > limit and first > 8:
        shown[: first - 8] = ["…"]
    kept: list[str] = []
    room = limit - 1
    for word in shown:
        if (room := room - size(word) - 1) < 0:
            kept.append("…")
            break
        kept.append(word)
    return " ".join(kept).replace("** **", " ")


def link(url: str | None, detail: str = "", longest: int = 600) -> str:
    """A link that is labelled with the site it really opens; empty if `url` is no web address.

    An address past `longest` would crowd out its sentence, so then the site is only named.
    """
    try:
        address = URL(url or "").with_user(None)
        site = (address.raw_host or "").removeprefix("www.")
        target = quote(str(address), safe="%/:?#&=+,;!$'~")
    except (ValueError, IndexError):
        return ""
    if address.scheme not in ("http", "https") or not _HOST.fullmatch(site):
        return ""
    site = site if len(site) <= 60 else "…" + site[-59:]
    label = f"{site}, {detail}" if detail else site
    return f"[{label}]({target})" if len(target) <= longest else f"({label})"


def within(lines: Iterable[str], limit: int) -> str:
    """As many whole lines as fit, in order."""
    kept: list[str] = []
    for line in filter(None, lines):
        if size("\n".join([*kept, line])) > limit:
            break
        kept.append(line)
    return "\n".join(kept)
