"""The pages in a real browser, at a phone's width."""

import datetime as dt
import json

from bot.court.saved import EDITOR
from bot.pages.bundle import write_html
from bot.wording import day, label
from pipeline.types import (
    Basis,
    Bearing,
    Claim,
    FactCheck,
    Judgement,
    Line,
    Match,
    Passage,
    Rating,
    Relation,
    Report,
    Verdict,
)
from tests.bot.court.scene import BRIDGE, SIGNED, card, later, rule

HOSTILE = (
    "</title></script><script>alert(1)</script><img src=x onerror=alert(2)> {{ 7*7 }} " + "W" * 150
)
BREAKOUT = "\"><svg onload=alert(3)>' autofocus onfocus=alert(4) \u202e"
LINKS = ("javascript:alert(5)", " JaVaScRiPt://a.test/%0aalert(6)", "data:text/html,x", "//a.test")
DAY = dt.date(2026, 3, 9)
STATE = """() => ({
    wide: document.documentElement.scrollWidth > innerWidth,
    injected: document.querySelectorAll(
        'img, script:not([type="application/ld+json"]), [onload], [onfocus], [onerror]').length,
    schemes: [...new Set([...document.links].map(a => a.protocol))].filter(
        scheme => ![location.protocol, 'https:'].includes(scheme)),
    reversed: document.body.innerText.includes('\u202e'),
})"""
SOUND = {"wide": False, "injected": 0, "schemes": [], "reversed": False}


async def test_hostile_text_stays_text_on_every_page(court, client, tab, tmp_path):
    text = HOSTILE + BREAKOUT
    lines = tuple(Line(text, url, DAY, text) for url in (*LINKS, f"https://a.test/{BREAKOUT}"))
    ruling = FactCheck(LINKS[0], text, Rating.FALSE, text, text, title=text, publisher=text)
    await court.known.add([ruling])
    judgement = Judgement(
        text,
        Verdict.HALF,
        Rating.HALF_TRUE,
        basis=Basis.EVIDENCE,
        whats_true=lines,
        whats_false=lines,
        matches=(Match(ruling, Relation.SAME, 0.9),),
        note=text,
        passages=tuple(Passage(line, Bearing.RELAYS, f"T {text}", text) for line in lines),
    )
    saved = await court.saved.add(Claim(text, text, source_url=LINKS[1]), judgement)
    await court.moderation.correct(EDITOR, saved.id, Rating.TRUE, text)
    with (tmp_path / "out.html").open("w", encoding="utf-8") as out:
        await write_html(court.db, court.settings, out, None, None)
    search = client.make_url("/search").with_query(q=BREAKOUT, speaker=BREAKOUT[:12])
    page = client.make_url(f"/checks/{saved.page}")
    for address in (search, client.make_url("/"), page, (tmp_path / "out.html").as_uri()):
        await tab.goto(str(address))
        assert await tab.evaluate(STATE) == SOUND
        assert HOSTILE in await tab.inner_text("main")
    assert HOSTILE in await tab.inner_text("article h1")
    assert await tab.locator(".passages h3", has_text=HOSTILE).count() == len(lines)
    assert json.loads(await tab.text_content("script"))["claimReviewed"].startswith(HOSTILE)
    await tab.locator("a.statement").first.click()
    assert tab.url.endswith(f"out.html#{saved.page}")


async def test_a_reader_searches_filters_and_opens_checks_in_light_and_dark(court, client, tab):
    today = court.clock().date()
    reports = [
        Report("The mayor of Elmtown signed Bill 12 on Monday.", "https://a.test/1", "Bill", today),
        Report("Elmtown's mayor signed Bill 12, a rumour claims.", "https://facebook.com/2"),
    ]
    outcome = await court.check(SIGNED, reports=reports)
    await court.saved.add(*outcome.claims, *outcome.judgements)
    await card(court, BRIDGE, publishable=True)
    await later(court, hours=1)
    await rule(court)

    await tab.goto(str(client.make_url("/")))
    await tab.get_by_role("searchbox").fill("elmtown")
    await tab.get_by_role("button", name="Search").click()
    await tab.wait_for_url("**/search?q=elmtown")
    assert await tab.locator("#checks .tag").all_inner_texts() == [
        "False",
        label(*outcome.judgements),
    ]
    assert "PolitiFact rated this False" in await tab.inner_text("#rulings")
    await tab.get_by_text("Filters").click()
    await tab.get_by_label("Verdict").select_option("False")
    await tab.get_by_role("button", name="Search").click()
    await tab.wait_for_url("**verdict=false**")
    assert await tab.evaluate(STATE) == SOUND
    await tab.locator("#checks a.statement").click()
    await tab.wait_for_url("**/checks/*")
    assert await tab.locator("svg text").all_text_contents() == [
        *("?", "At first", "?", "+1 h"),
        *(f"{(await court.check(BRIDGE)).judgements[0].confidence:.0f}", "Ruling"),
        *("to come", "+24 h"),
    ]
    assert "Update: Unverified → False, as PolitiFact rated" in await tab.inner_text("article")

    await tab.get_by_role("link", name="Most asked").click()
    await tab.get_by_role("link", name=SIGNED).first.click()
    await tab.wait_for_url("**/checks/*")
    supports, relays = await tab.locator(".passages li").all_inner_texts()
    assert all(part in supports for part in ("Supports", reports[0].text, "a.test", day(today)))
    assert all(part in relays for part in ("Only repeats it", "undated", "anyone can post"))
    papers = []
    for scheme in ("light", "dark"):
        await tab.emulate_media(color_scheme=scheme)
        papers.append(await tab.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert await tab.evaluate(STATE) == SOUND
    assert papers == ["rgb(251, 250, 247)", "rgb(22, 24, 28)"]
