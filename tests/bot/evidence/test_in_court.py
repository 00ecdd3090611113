"""The sources as the running bot reaches them."""

from bot.jobs import schedule
from pipeline.types import Account, Basis, Verdict
from storage.accounts import Accounts

LIBRARIES = "The mayor of Eastbrook closed every public library."


async def judged(court, text):
    return (await court.check(text)).judgements[0]


async def test_a_scheduled_poll_brings_the_ruling_that_settles_a_claim(make_court, web):
    url = web.rule(LIBRARIES, "False")
    async with make_court(sources=web.settings()) as court:
        for job in schedule(court).get_jobs():
            await job.func(*job.args)
        judgement = await judged(court, LIBRARIES)
    assert (judgement.verdict, judgement.ruling.check.url) == (Verdict.FALSE, url)


async def test_a_link_to_a_fact_check_gets_its_ruling(make_court, web):
    async with make_court(sources=web.settings()) as court:
        judgement = await judged(court, web.rule(LIBRARIES, "Half True"))
    assert (judgement.verdict, judgement.basis) == (Verdict.HALF, Basis.FACT_CHECK)


async def test_a_denial_is_cited_and_a_search_that_is_down_is_named(make_court, web, clock):
    web.serve("/search", status=502)
    web.skeet("transit.example", "Eastbrook Transit is not closing its night routes.", clock())
    async with make_court(sources=web.settings()) as court:
        await Accounts(court.db).add([Account("Eastbrook Transit", "bluesky", "transit.example")])
        judgement = await judged(court, "Eastbrook Transit is closing its night routes.")
    assert judgement.failed == ("SearXNG",)
    assert judgement.whats_false[0].url.startswith("https://bsky.app/profile/transit.example/")
