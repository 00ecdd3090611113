import io
import json
import re
from dataclasses import replace

from bs4 import BeautifulSoup

from bot.court.saved import EDITOR
from bot.pages.bundle import write_html
from pipeline.types import Claim, Judgement, Rating, Verdict
from storage.cards import StoredCards
from tests.bot.court.scene import ANN, BEN, BRIDGE, LIBRARY, MOD, card, later, member, rule


async def read(client, path, status=200):
    response = await client.get(path)
    assert response.status == status
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert response.headers["Cache-Control"] == "no-store"
    return BeautifulSoup(await response.text(), "lxml")


def words(page):
    return " ".join(page.main.text.split())


async def everything(court, client, page):
    out = io.StringIO()
    await write_html(court.db, court.settings, out, None, None)
    served = [str(await read(client, path)) for path in ("/", "/search", f"/checks/{page}")]
    return [*served, re.sub(r"As they stood on .*", "", out.getvalue())]


async def test_private_checks_change_nothing_that_the_web_can_see(court, client):
    asker = member("ann-8841", "town")
    made = await card(court, BRIDGE, asker, publishable=True, author=BEN.person, channel="chan-77")
    for hours in (1, 23):
        await later(court, hours=hours)
    court.clock.advance(days=2)
    before = await everything(court, client, made.page)
    for text in (BRIDGE, LIBRARY):
        await card(court, text, BEN, publishable=True, private=True)
        await card(court, text, member("cy", None), publishable=True)
    await later(court, hours=1)
    assert await everything(court, client, made.page) == before
    assert not re.search(r"ann-8841|chat:|chan-77", "".join(before))


async def test_an_erased_page_is_as_missing_as_one_that_never_was(court, client):
    made = await card(court, BRIDGE, publishable=True)
    assert re.fullmatch(r"[0-9a-f]{32}", made.page)
    assert BRIDGE in words(await read(client, f"/checks/{made.page}"))
    never = await read(client, f"/checks/{made.id}", 404)
    await court.privacy.erase(ANN.person)
    assert await read(client, f"/checks/{made.page}", 404) == never
    assert BRIDGE not in words(await read(client, "/"))


async def test_a_page_outlasts_the_message_that_asked_and_can_still_be_erased(court, client):
    made = await card(court, f"{BRIDGE} lol zebra", publishable=True, context="quagga")
    await card(court, LIBRARY)
    court.clock.advance(days=400)
    await court.privacy.expire()
    assert BRIDGE in words(await read(client, f"/checks/{made.page}"))
    held = json.dumps(await court.privacy.export(ANN.person))
    assert made.page in held and not re.search("zebra|quagga|library", held)
    await court.privacy.erase(ANN.person)
    await read(client, f"/checks/{made.page}", 404)


async def test_one_servers_correction_never_passes_for_everyones(court, client):
    await rule(court)
    await court.moderation.configure(member("mo", "city", moderator=True), pages=True)
    theirs = await card(court, BRIDGE, member("cy", "city"), publishable=True)
    ours = await card(court, BRIDGE, publishable=True)
    await court.moderation.correct(MOD, ours.id, Rating.TRUE, "As <@1234> showed.")
    page = await read(client, f"/checks/{ours.page}")
    assert page.title.text.startswith("True (set by one server's moderators, for that server only)")
    assert "is not a verdict of Claimcourt" in words(page)
    assert "The automated check says False" in words(page)
    assert "@1234" not in str(page) and "As @someone showed." in words(page)
    assert json.loads(page.script.text)["author"]["name"] == "The moderators of a Discord server"
    other = await read(client, f"/checks/{theirs.page}")
    assert other.title.text.startswith("False") and "moderators" not in words(other)
    today = (await read(client, "/")).ol
    assert today.b.text == "False" and "2 people asked" in today.text

    await court.moderation.withdraw(MOD, ours.id, "We are not sure.")
    page = await read(client, f"/checks/{ours.page}")
    assert page.title.text.startswith("Withdrawn") and not page.script
    assert "What's false" not in words(page)


async def test_one_servers_strike_stays_its_own_but_an_editors_word_leads(court, client):
    await rule(court)
    await court.moderation.configure(member("mo", "city", moderator=True), pages=True)
    await card(court, BRIDGE, member("cy", "city"), publishable=True)
    ours = await card(court, BRIDGE, publishable=True)
    [line] = await court.striking.lines(MOD, ours.id)
    await court.striking.strike(MOD, ours.id, line, "We distrust them.")
    assert (await read(client, "/")).ol.b.text == "False"
    listed = (await read(client, "/search?kind=checks")).select("li b.tag")
    assert [tag.text for tag in listed] == ["Unverified", "False"]

    saved = await court.saved.add(Claim(BRIDGE), ours.judgement)
    await court.moderation.withdraw(EDITOR, saved.id, "The figure was revised.")
    await card(court, BRIDGE, member("di", "city"), publishable=True)
    assert (await read(client, "/")).ol.b.text == "Withdrawn"


async def test_only_an_approved_verdict_is_marked_up_and_open_to_search_engines(court, client):
    estimate = Judgement("The mayor was arrested.", Verdict.TRUE, Rating.TRUE, 90.0)
    saved = await court.saved.add(Claim(estimate.claim), estimate)
    page = await read(client, f"/checks/{saved.page}")
    assert not page.script and page.find("meta", content="noindex")
    assert "not reviewed by a person" in words(page)
    cards = StoredCards(court.db)
    stored = await cards.get(saved.id)
    await cards.approve(stored.case, stored.place, Rating.TRUE)
    page = await read(client, f"/checks/{saved.page}")
    review = json.loads(page.script.text)
    assert (review["@type"], review["author"]["name"]) == ("ClaimReview", "Claimcourt")
    assert "Approved by an editor" in words(page) and not page.find("meta", content="noindex")


async def test_results_go_on_page_after_page(court, client):
    blank = Judgement("", Verdict.UNVERIFIED)
    for number in range(12):
        await court.saved.add(Claim(f"Route {number} closed."), replace(blank, claim=f"R{number}"))
    first = await read(client, "/search?q=routes+closed&verdict=unverified&topic=")
    second = await read(client, "/" + first.find("a", string="More checks")["href"])
    found = [link.text for page in (first, second) for link in page.select("a.statement")]
    assert found == [f"“R{number}”" for number in reversed(range(12))]
    assert not second.find("a", string="More checks")


async def test_a_bad_search_is_told_why_and_an_odd_one_is_answered(client):
    refused = {
        "since=yesterday": "first date",
        "page=99999999999999999999": "page 1 to page 50",
        "topic=cats": "topic",
        "q=" + "a" * 301: "300 characters",
    }
    for query, advice in refused.items():
        assert advice in words(await read(client, f"/search?{query}", 400))
    for query in ("q=%22", "q=NEAR(a+b)*+OR", "q=%00%ff", "speaker=%27%25", "q=%ED%A0%80", "x=1"):
        await read(client, f"/search?{query}")
    await read(client, "/checks/%ff%00", 404)
    assert (await client.post("/search")).status == 405
