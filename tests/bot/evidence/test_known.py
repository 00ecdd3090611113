import datetime as dt
import json
from dataclasses import replace

import pytest

from bot.evidence.known import KnownClaims
from pipeline.exfake.shipped import shipped_rulings
from pipeline.types import FactCheck, Rating
from storage.database import Database

DAY = dt.date(2020, 6, 1)
SHIPPED = len(shipped_rulings())


def check(name, statement, rating=Rating.FALSE, days=0):
    url, published = f"https://checks.example/{name}/", DAY + dt.timedelta(days)
    return FactCheck(
        url, statement, rating, rating or "half-flip", "Dana Whitlock", None, published
    )


BUS = check("bus", "Elmtown doubled its bus fares.")


class Embedder:
    def __init__(self, models):
        self.models, self.texts, self.fail_after = models, [], None

    async def __call__(self, texts):
        if self.fail_after is not None and len(self.texts) > self.fail_after:
            raise OSError("interrupted")
        self.texts += texts
        return self.models.embed(texts)


@pytest.fixture
async def db(tmp_path):
    database = await Database.open(tmp_path / "index.db")
    yield database
    await database.close()


@pytest.fixture
def embed(models):
    return Embedder(models)


@pytest.fixture
async def known(db, embed):
    index = KnownClaims(db, embed)
    await index.open()
    embed.texts.clear()
    return index


async def test_a_check_is_found_by_meaning_and_by_a_rare_word(known):
    odd = replace(check("odd", "It was all a sham."), title="On the Zyxwell audit")
    await known.add([BUS, odd])
    assert BUS in (await known.nearest("Public transport tickets cost twice as much"))[:5]
    assert odd in (await known.nearest("zyxwell"))[:2]


async def test_a_restart_embeds_nothing(known, db, embed):
    await known.add([BUS])
    embed.texts.clear()
    again = KnownClaims(db, embed)
    await again.open()
    assert await again.add([BUS]) == []
    assert (embed.texts, await again.count()) == ([], SHIPPED + 1)


async def test_an_interrupted_import_shows_nothing_and_resumes(known, embed):
    checks = [check(n, f"Route {n} closed.") for n in range(140)]
    embed.fail_after = 0
    with pytest.raises(OSError, match="interrupted"):
        await known.add(checks)
    assert await known.count() == SHIPPED
    embed.fail_after, reported = None, []
    assert await known.add(checks, lambda *counts: reported.append(counts)) == checks
    assert len(embed.texts) == len(checks)
    assert reported[-1] == (140, 140)


async def test_a_running_bot_sees_what_another_process_imported(known, db, embed):
    revision = await known.revision()
    other = await Database.open(db.path)
    await KnownClaims(other, embed).add([BUS])
    await other.close()
    assert BUS in (await known.nearest("Public transport tickets cost twice as much"))[:5]
    assert [found for _, found, _ in await known.since(revision, 10)] == [BUS]


async def test_a_corrected_ruling_replaces_the_old_and_keeps_its_article(known):
    await known.add([replace(BUS, text="The article.")])
    corrected = replace(BUS, url="http://www.checks.example/bus", rating=Rating.TRUE, ruling="true")
    [changed] = await known.add([corrected])
    assert (changed.rating, changed.text) == (Rating.TRUE, "The article.")
    assert [c for c in await known.nearest(BUS.statement) if "Elmtown" in c.statement] == [changed]
    assert await known.legitimacy("Dana Whitlock") == Rating.TRUE.confidence


async def test_an_original_replaces_its_paraphrase_for_good(known):
    paraphrase = shipped_rulings()[0]
    assert not await known.has(paraphrase.url)
    original = replace(paraphrase, statement="The publisher's own words.", paraphrased=False)
    await known.add([original])
    await known.open()
    assert (await known.by_url(paraphrase.url), await known.count()) == (original, SHIPPED)


async def test_later_checks_are_hidden(known):
    await known.add([BUS])
    assert BUS in await known.nearest(BUS.statement, DAY)
    assert BUS not in await known.nearest(BUS.statement, DAY - dt.timedelta(1))
    assert await known.nearest(BUS.statement, dt.date(1990, 1, 1)) == ()


@pytest.mark.parametrize("text", ["", '"', "bus* NEAR( title: -x AND", "\x00 ' ; --", "🚌", "ǅ_ ゙゙"])
async def test_search_syntax_in_a_claim_stays_text(text, known):
    assert await known.nearest(text)


async def test_legitimacy_counts_earlier_truth_ratings_only(known):
    tax = check("tax", "The state income tax went up.", Rating.TRUE, days=5)
    flip = check("flip", "On toll roads.", None)
    await known.add([BUS, tax, flip, replace(check("x", "Owls vote."), speaker="Someone Else")])
    assert await known.legitimacy("Nobody") == 50
    assert await known.legitimacy("dana whitlock", DAY) == 28.5
    mean = (28.5 + 93.5 + 28.5) / 3
    assert await known.legitimacy("Dana Whitlock") == pytest.approx((28.5 + 93.5 + mean) / 3)
    on_taxes = await known.legitimacy("Dana Whitlock", topic="taxes and spending")
    assert on_taxes == pytest.approx((93.5 + mean) / 2)
    assert [r.url for r in await known.record("Dana Whitlock")] == [BUS.url, tax.url]
    assert await known.speakers("whit") == ["Dana Whitlock"]


def test_shipped_rulings_are_politifacts_in_other_words(shared):
    with (shared / "data/politifact/factchecks.jsonl").open(encoding="utf-8") as lines:
        rows = {row["url"]: row for row in map(json.loads, lines)}
    for shipped in shipped_rulings():
        row = rows[shipped.url]
        assert (shipped.ruling, str(shipped.published)) == (row["ruling"], row["published"])
        assert shipped.statement.rstrip(".") not in row["statement"]


async def test_stored_labels_that_now_parse_are_rated_once(db, models):
    labels = ("False. The video is from 2019.", "Hoax Alert", "Missing context")
    old = [replace(check(n, BUS.statement, None), ruling=label) for n, label in enumerate(labels)]
    known = KnownClaims(db, Embedder(models))
    await known.add(old)
    await known.open()
    stored = [await known.by_url(each.url) for each in old]
    assert [each.rating for each in stored] == [Rating.FALSE, Rating.FALSE, None]
    assert (await known.totals("Dana Whitlock")).count == 2
    await known.add(old[:1])
    await known.open()
    assert await known.by_url(old[0].url) == old[0]
