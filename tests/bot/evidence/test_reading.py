import datetime as dt
import io

import pytest
from PIL import Image, ImageDraw

from pipeline.limits import TEXT_CHARS, Refused
from pipeline.sources import screenshot
from pipeline.sources.page import Kind, Page
from pipeline.sources.service import SourceError
from pipeline.types import Post, Rating
from tests.fakeweb import article, claim_review

CLAIM = "The council doubled bus fares."
POST = "https://x.com/anyone/status/20"


class Api:
    def __init__(self, answer):
        self.answer = answer

    async def post(self, id):
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


async def test_a_link_is_read_where_it_leads_and_without_its_tracking(gatherer, web):
    story = web.serve("/story", article("Fares double", CLAIM))
    page = await gatherer.read_link(web.serve("/s", status=301, Location=story) + "?utm_source=a")
    assert (page.kind, page.url, page.title) == (Kind.ARTICLE, story, "Fares double")
    assert CLAIM in page.text
    assert not web.requests[0].query


async def test_a_plain_text_file_is_read(gatherer, web):
    assert (await gatherer.read_link(web.serve("/a.txt", CLAIM, "text/plain"))).text == CLAIM


@pytest.mark.parametrize("kind", ["text/plain", "text/html"])
async def test_a_very_long_page_keeps_its_opening_and_what_its_title_is_about(gatherer, web, kind):
    lines = [f"Item {n} was noted, and the meeting moved on. " * 5 for n in range(1_100)]
    lines = ["The meeting opened at nine.", *lines, CLAIM, "The meeting closed at noon."]
    body = article("Bus fares", *lines) if kind == "text/html" else "\n".join(["Bus fares", *lines])
    assert len(body) > 250_000
    text = (await gatherer.read_link(web.serve("/a", body, kind))).text
    assert lines[0] in text and CLAIM in text and len(text) <= TEXT_CHARS


async def test_a_page_of_too_many_elements_is_read_as_far_as_the_limit(gatherer, web):
    page = article("Fares", CLAIM).replace("</body>", "<i></i>" * 190_000)
    assert CLAIM in (await gatherer.read_link(web.serve("/a", page))).text


@pytest.mark.parametrize(
    ("head", "kind"),
    [
        ('<meta charset="windows-1252">', "text/html"),
        ('<meta charset="iso-8859-1">', "text/html"),
        ("", "text/html; charset=ISO-8859-1"),
    ],
)
async def test_a_page_in_a_western_encoding_is_read(gatherer, web, head, kind):
    text = "The café’s fares rose to €3 in March."
    link = web.serve("/a", article("Fares", text, head=head).encode("cp1252"), kind)
    assert text in (await gatherer.read_link(link)).text


async def test_a_linked_page_gives_no_table_or_small_print_to_take_for_claims(gatherer, web):
    extras = "<table><tr><th>Year<th>Fare<tr><td>2025<td>$2</table></article>"
    extras += "<footer><p>All our stories are satire.</p></footer>"
    page = article("Fares", *[f"On day {n}, {CLAIM}" for n in range(9)])
    text = (await gatherer.read_link(web.serve("/a", page.replace("</article>", extras)))).text
    assert "$2" not in text and "satire" not in text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        ({"status": 401}, "login"),
        ({"status": 404}, "no such page"),
        ({"status": 451}, "not available in this region"),
        ({"status": 503}, "HTTP 503"),
        ({"content_type": "application/pdf"}, "not a web page, a picture, a PDF or a .docx"),
    ],
)
async def test_an_error_page_is_never_read(gatherer, web, reply, reason):
    with pytest.raises(Refused, match=f"^Could not read that link: .*{reason}"):
        await gatherer.read_link(web.serve("/", article("Sorry", CLAIM), **reply))


async def test_local_links_are_refused_even_where_a_service_is_local(make_gatherer, web):
    gatherer = make_gatherer(allow_hosts=())
    for read in (gatherer.read_link, gatherer.read_image):
        with pytest.raises(Refused, match="private or local"):
            await read(web.serve("/story", article("Fares", CLAIM)))
    assert not web.requests


async def test_with_no_web_only_allowed_hosts_are_read(make_gatherer, web, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    story = web.serve("/story", article("Fares", CLAIM))
    for link in (story, POST):
        with pytest.raises(Refused, match="web is turned off"):
            await make_gatherer(allow_hosts=()).read_link(link)
    assert CLAIM in (await make_gatherer().read_link(story)).text


async def test_a_politifact_link_gives_the_rated_statement(gatherer, web):
    page = await gatherer.read_link(web.rule(CLAIM, "Mostly False"))
    assert (page.kind, page.text, page.author) == (Kind.FACT_CHECK, CLAIM, "Dana Reyes")
    assert page.checks[0].rating is Rating.MOSTLY_FALSE


async def test_only_a_trusted_publishers_markup_is_a_ruling(make_gatherer, web):
    link = web.serve("/check", claim_review(CLAIM, "True"))
    assert (await make_gatherer().read_link(link)).checks[0].rating is Rating.TRUE
    page = await make_gatherer(trusted_publishers=()).read_link(link)
    assert (page.kind, page.checks) == (Kind.ARTICLE, ())


async def test_without_keys_a_post_is_read_by_oembed_under_its_real_author(gatherer, web):
    web.tweets["20"] = ("watch", 'Fares &amp; fees<br>doubled. <a href="#">pic.twitter.com/a1</a>')
    page = await gatherer.read_link("https://fxtwitter.com/anyone/status/20?s=46")
    assert page == Page(
        Kind.POST, "Fares & fees doubled.", POST, None, "watch", dt.date(2026, 3, 2)
    )


async def test_a_shortened_link_to_a_post_does_not_open_its_page(make_gatherer, web, monkeypatch):
    monkeypatch.setenv("CLAIMCOURT_NO_WEB", "1")
    gatherer = make_gatherer()
    web.tweets["20"] = ("watch", CLAIM)
    page = await gatherer.read_link(web.serve("/short", status=301, Location=POST))
    assert (page.kind, page.text) == (Kind.POST, CLAIM)


async def test_with_keys_the_api_is_asked_and_oembed_is_its_fallback(gatherer, web, clock):
    web.tweets["20"] = ("watch", "The council doubled…")
    gatherer.x = Api(Post("x", "watch", "20", CLAIM, clock()))
    assert (await gatherer.read_link(POST)).text == CLAIM
    gatherer.x = Api(SourceError("the spending cap is reached"))
    assert (await gatherer.read_link(POST)).text == "The council doubled…"


@pytest.mark.parametrize("api", [None, Api(None)])
async def test_a_deleted_post_is_said_to_be(gatherer, api):
    gatherer.x = api
    with pytest.raises(Refused, match="deleted or protected"):
        await gatherer.read_link(POST)


@pytest.mark.skipif(not screenshot.installed(), reason="the ocr extra is absent")
async def test_a_linked_image_is_read(gatherer, web):
    image, file = Image.new("RGB", (360, 60), "white"), io.BytesIO()
    ImageDraw.Draw(image).text((10, 15), CLAIM, "black", font_size=20)
    image.save(file, "PNG")
    page = await gatherer.read_link(web.serve("/shot", file.getvalue(), "image/png"))
    assert (page.kind, page.text) == (Kind.IMAGE, CLAIM)
