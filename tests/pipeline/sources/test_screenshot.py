import io
import struct
import zlib
from pathlib import Path

import matplotlib
import pytest
from PIL import Image, ImageDraw, ImageFont

from pipeline.limits import IMAGE_BYTES, Refused
from pipeline.sources import screenshot
from pipeline.sources.screenshot import Box, Screenshots, without_clutter

FONT = Path(matplotlib.get_data_path()) / "fonts/ttf/DejaVuSans.ttf"
LINES = ["The Eastbrook council has not cut night", "buses, but it raised single fares by", "40%"]
CLAIM = " ".join(LINES)
BODY = [(30, 170 + 38 * number, 28, line) for number, line in enumerate(LINES)]
X_POST = [
    *((30, 10, 20, "9:41"), (600, 10, 20, "5G  87%"), (330, 45, 24, "Post")),
    *((100, 90, 24, "Eastbrook Watch"), (100, 120, 22, "@eastbrookwatch"), (600, 95, 22, "Follow")),
    *BODY,
    (30, 320, 20, "8:15 PM · Mar 2, 2026 · 1.2M Views"),
    (30, 365, 20, "312 Reposts   48 Quotes   2,104 Likes"),
    (30, 420, 20, "Post your reply"),
]
CHAT = [(30, 130, 24, "marlow_42"), (190, 136, 16, "Today at 8:15 PM"), *BODY]
CHAT += [(30, 420, 20, "Message #general")]
FEED = [(100, 80, 24, "Eastbrook Parents"), (100, 112, 18, "3h"), *BODY]
FEED += [(30, 330, 20, "1.2K"), (420, 330, 20, "87 comments  40 shares")]
FEED += [(60, 390, 22, "Like"), (300, 390, 22, "Comment"), (560, 390, 22, "Share")]

needs_ocr = pytest.mark.skipif(not screenshot.installed(), reason="the ocr extra is absent")


@pytest.fixture(scope="module")
def screenshots():
    return Screenshots()


def drawn(items, paper="white", ink="black", size=(736, 480)):
    image = Image.new("RGBA", size, paper)
    for left, top, height, text in items:
        ImageDraw.Draw(image).text((left, top), text, ink, ImageFont.truetype(FONT, height))
    return image


def saved(image, kind="PNG", **options):
    file = io.BytesIO()
    (image.convert("RGB") if kind == "JPEG" else image).save(file, kind, **options)
    return file.getvalue()


@needs_ocr
@pytest.mark.parametrize(
    ("items", "paper", "ink", "kind"),
    [
        (X_POST, "white", "black", "JPEG"),
        (CHAT, "#313338", "#dbdee1", "WEBP"),
        (FEED, (0, 0, 0, 0), "black", "PNG"),
    ],
    ids=["x", "dark chat", "transparent feed"],
)
def test_a_screenshot_gives_the_post_without_its_interface(screenshots, items, paper, ink, kind):
    assert screenshots.read(saved(drawn(items, paper, ink), kind)) == CLAIM


@needs_ocr
def test_a_photograph_taken_sideways_is_turned_upright(screenshots):
    exif = Image.Exif()
    exif[0x0112] = 6
    assert screenshots.read(saved(drawn(BODY).rotate(90, expand=True), "JPEG", exif=exif)) == CLAIM


@needs_ocr
def test_a_picture_without_text_is_said_not_to_be_verified(screenshots):
    with pytest.raises(Refused, match="no text was found"):
        screenshots.read(saved(drawn([], size=(400, 1))))


@pytest.mark.parametrize("side", [8_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header_alone(screenshots, side):
    small = saved(Image.new("L", (1, 1)))
    header = b"IHDR" + struct.pack(">II", side, side) + small[24:29]
    huge = small[:12] + header + struct.pack(">I", zlib.crc32(header)) + small[33:]
    with pytest.raises(Refused, match="50,000,000"):
        screenshots.read(huge)


def test_too_many_bytes_are_refused(screenshots):
    with pytest.raises(Refused, match="bytes; the limit is"):
        screenshots.read(bytes(IMAGE_BYTES + 1))


@pytest.mark.parametrize("kept", [0, 10, 200])
def test_a_damaged_file_is_named_as_such(screenshots, kept):
    with pytest.raises(Refused, match="damaged"):
        screenshots.read(saved(drawn(BODY))[:kept])


def test_without_the_extra_the_message_says_what_to_do(monkeypatch):
    monkeypatch.setattr(screenshot, "find_spec", lambda name: None)
    with pytest.raises(Refused, match="ocr extra"):
        Screenshots().read(saved(drawn(BODY)))


@pytest.mark.parametrize(
    "line",
    [
        "The council met at 8:15 PM on Mar 2, 2026",
        "The video got 3 million views in 2 days",
        "Fares were doubled by @mayor",
        "Polls close today at 7:00 PM",
        "Share prices fell 40%",
    ],
)
def test_a_sentence_that_resembles_clutter_is_kept(line):
    assert without_clutter([Box(line, 0, 0, 20)]) == line
