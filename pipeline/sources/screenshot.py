"""The text of a screenshot, read by RapidOCR and stripped of the interface around it."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from typing import Any

from PIL import Image, ImageOps, ImageStat

from pipeline.limits import IMAGE_BYTES, IMAGE_PIXELS, Refused, require_within
from pipeline.sources.page import Unreadable

NOT_INSTALLED = (
    "This bot cannot read screenshots: its operator has not installed the ocr extra "
    '(pip install ".[ocr]"). Paste the claim as text instead.'
)
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "AVIF")
_WORKING_PIXELS = 3_000_000
_LONGEST_SIDE = 6_000
# The detector enlarges a shorter side to this, which would make a thin strip enormous.
_SHORTEST_SIDE = 736
# With RapidOCR's tighter default around each line, the spaces between words go missing.
_MARGIN = 2.4

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_CLOCK = r"\d\d?:\d\d(?: ?[ap]\.?m\.?)?"
_DATE = rf"{_MONTH} ?\d\d?(?:, ?\d{{4}})?|\d\d? {_MONTH}(?: \d{{2,4}})?|\d\d?/\d\d?/\d{{2,4}}"
_AGE = r"\d\d? ?(?:[smhdwy]|min|(?:minute|hour|hr|day|week|month|year)s?)(?: ago)?"
_LABELS = (
    r"(?:post|tweet) your reply|(?:write|add) a comment|"
    r"views?|likes?|reposts?|retweets?|quotes?|tweets?|bookmarks?|repl(?:y|ies)|comments?|shares?"
    r"|follow(?:ing|ers)?|subscribe|sponsored|promoted|edited|pinned|post|thread|home|search|send"
    r"|save|back|notifications|messages|(?:show|see|read|view) (?:more|translation|this thread|all)"
    r"|translate(?: post| tweet)?|most relevant"
    r"|forwarded(?: many times)?|delivered|just now|(?:today|yesterday)(?: at)?|at|lte|[345]g"
    r"|wi-?fi|twitter (?:for \w+|web app)|(?:type a )?message(?: #\S+)?|replying to|and \d+ others"
)
# OCR often drops the space between a count and its label, so only letters bound a match.
_CLUTTER = re.compile(
    rf"(?<![a-z])(?:{_CLOCK}|{_DATE}|{_AGE}|{_LABELS}|@\w+|\d[\d.,]*[km]?(?:{_LABELS})?)(?![a-z])",
    re.IGNORECASE,
)
_BYLINE = re.compile(
    rf"[^@]{{0,40}}@[\w.]{{1,80}}\W{{0,20}}(?:{_AGE}|{_DATE}|follow)\W*"
    r"|\S{1,80}(?: (?-i:[A-Z])\S{0,80}){0,2}\W{1,20}"
    rf"(?:(?:today|yesterday) at|(?:{_DATE}),?)? ?{_CLOCK}",
    re.IGNORECASE,
)
_UNDER_A_NAME = re.compile(rf"@[\w.]++\W*(?:follow)?|(?:{_AGE}|sponsored|just now)\W*\w?", re.I)
_NAME_AND_HANDLE = re.compile(r"(?:[A-Z]\S* ){1,5}\W*@[\w.]+")
_SENTENCE_END = tuple('.!?…"”:')


@dataclass(frozen=True, slots=True)
class Box:
    """A run of text, and where it lies in the picture."""

    text: str
    left: float
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top


def installed() -> bool:
    return bool(find_spec("rapidocr") and find_spec("onnxruntime"))


class Screenshots:
    """Loads its models on first use. Use one instance from one thread at a time."""

    def read(self, data: bytes) -> str:
        picture = _decoded(data)
        if not installed():
            raise Refused(NOT_INSTALLED)
        found = self._engine(picture, unclip_ratio=_MARGIN)
        text = without_clutter(
            Box(text, corners[:, 0].min(), corners[:2, 1].mean(), corners[2:, 1].mean())
            for text, corners in (zip(found.txts, found.boxes, strict=True) if found.txts else ())
        )
        if not text:
            raise Unreadable("no text was found in it, and pictures are not verified", "image")
        return text

    @cached_property
    def _engine(self) -> Any:
        from rapidocr import RapidOCR

        # Screenshots are upright, and the orientation model sometimes flips a good line.
        options = {"log_level": "error", "use_cls": False, "max_side_len": _LONGEST_SIDE}
        return RapidOCR(params={f"Global.{key}": value for key, value in options.items()})


def without_clutter(boxes: Iterable[Box]) -> str:
    """Paragraphs, one to a line, without names, times, counts and buttons."""
    rows = _rows(boxes)
    paragraphs: list[str] = []
    above: Box | None = None
    for row, below in zip(rows, [*rows[1:], None], strict=False):
        # The end of a wrapped sentence may look like clutter: "… rose by" / "40%".
        continues = above is not None and _wraps(above, row)
        unfinished = continues and not paragraphs[-1].endswith(_SENTENCE_END)
        if not unfinished and (_is_name(row, below) or _is_clutter(row.text)):
            above = None
            continue
        if continues:
            paragraphs[-1] += row.text if paragraphs[-1].endswith("-") else f" {row.text}"
        else:
            paragraphs.append(row.text)
        above = row
    return "\n".join(paragraphs)


def _rows(boxes: Iterable[Box]) -> list[Box]:
    rows: list[list[Box]] = []
    for box in sorted(boxes, key=lambda box: box.top):
        if rows and box.top + box.height / 2 < rows[-1][0].bottom:
            rows[-1].append(box)
        elif box.text.strip():
            rows.append([box])
    return [
        Box(
            " ".join(" ".join(box.text for box in sorted(row, key=lambda box: box.left)).split()),
            min(box.left for box in row),
            row[0].top,
            row[0].bottom,
        )
        for row in rows
    ]


def _wraps(above: Box, row: Box) -> bool:
    smaller, larger = sorted((above.height, row.height))
    return row.top - above.bottom < 0.35 * smaller and larger < 1.6 * smaller


def _is_clutter(text: str) -> bool:
    # One stray letter is an icon.
    return len(re.findall(r"[^\W\d_]", _CLUTTER.sub("", text))) < 2


def _is_name(row: Box, below: Box | None) -> bool:
    if _BYLINE.fullmatch(row.text) or _NAME_AND_HANDLE.fullmatch(row.text):
        return True
    short = len(row.text.split()) <= 6 and not row.text.endswith(_SENTENCE_END)
    close = below is not None and below.top - row.bottom < 0.7 * row.height
    return short and close and below is not None and bool(_UNDER_A_NAME.fullmatch(below.text))


def _decoded(data: bytes) -> Image.Image:
    """An upright RGB picture of a workable size. Both limits are checked before decoding."""
    require_within(len(data), IMAGE_BYTES, "That image", "bytes")
    try:
        image = Image.open(io.BytesIO(data), formats=_FORMATS)
        pixels = image.width * image.height
        require_within(pixels, IMAGE_PIXELS, "That image", "pixels")
        scale = min((_WORKING_PIXELS / pixels) ** 0.5, _LONGEST_SIDE / max(image.size), 2)
        size = max(round(image.width * scale), 1), max(round(image.height * scale), 1)
        image.draft(None, size)
        smooth = image.convert("RGBA") if image.mode not in ("RGB", "RGBA", "L") else image
        upright = ImageOps.exif_transpose(smooth.resize(size)).convert("RGBA")
    except Image.DecompressionBombError:
        raise Refused(f"That image is past the limit of {IMAGE_PIXELS:,} pixels.") from None
    except Refused:
        raise
    except (OSError, ValueError, SyntaxError, RuntimeError):
        raise Unreadable("it is damaged, or is not a PNG, JPEG, WebP or GIF", "image") from None
    # What is opaque in a see-through picture is its ink, which needs paper of the other shade.
    ink = ImageStat.Stat(upright.convert("L"), upright.getchannel("A")).mean[0]
    paper = "white" if ink < 128 else "black"
    canvas = Image.new("RGB", [max(side, _SHORTEST_SIDE) for side in upright.size], paper)
    canvas.paste(upright, mask=upright)
    return canvas
