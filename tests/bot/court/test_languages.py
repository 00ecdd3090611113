"""Claims in other languages, from the message to the verdict."""

import datetime as dt

import pytest

from bot.court.protection import PROTECTED
from pipeline.claims.finder import NO_CLAIM, ONE_AT_A_TIME, find_claims, find_page_claims
from pipeline.claims.language import FOREIGN
from pipeline.counsel.prompt import question
from pipeline.defense.excerpts import SHORT, excerpts
from pipeline.exfake.foreign import digits
from pipeline.judge import judge
from pipeline.text.dates import reach
from pipeline.types import NEUTRAL, Basis, Claim, Evidence, FactCheck, Rating, Report, Verdict
from tests.bot.court.scene import ask, card
from tests.fakeweb import SITES, article

FERRY = FactCheck(
    "https://checks.example/ferry",
    "Says Mayor Rosa Quintero sold the Elmtown ferry to her brother.",
    Rating.FALSE,
    "false",
)
WATER = FactCheck(
    "https://checks.example/agua",
    "El agua del grifo de Oakford causa calvicie en los hombres.",
    Rating.FALSE,
    "false",
)


@pytest.mark.parametrize(
    ("text", "check"),
    [
        ("la alcaldesa Quintero le vendió el ferry de Elmtown a su hermano", FERRY),
        ("Bürgermeisterin Quintero hat die Fähre von Elmtown an ihren Bruder verkauft", FERRY),
        (WATER.statement, WATER),
        ("en Oakford el agua del grifo deja calvos a los hombres", WATER),
    ],
)
async def test_a_ruling_is_found_across_languages(text, check, court):
    await court.known.add([FERRY, WATER])
    [judgement] = (await court.check(text)).judgements
    assert (judgement.verdict, judgement.ruling.check) == (Verdict.FALSE, check)


@pytest.mark.parametrize(
    "text",
    [
        "la alcaldesa Quintero inauguró el ferry de Elmtown con su hermano",
        "la alcaldesa Quintero nunca le vendió el ferry de Elmtown a su hermano",
    ],
)
async def test_a_foreign_near_miss_or_denial_is_not_rated_false(text, court):
    await court.known.add([FERRY])
    [judgement] = (await court.check(text)).judgements
    assert judgement.verdict is not Verdict.FALSE
    assert judgement.matches[0].check == FERRY


def test_evidence_in_an_unmeasured_language_is_not_weighed_and_the_answer_says_so(models):
    text = "Il consiglio comunale ha chiuso quattordici scuole."
    evidence = Evidence((Report(text, "https://www.reuters.com/escuelas"),))
    judgement = judge(Claim(text), evidence, NEUTRAL, models)
    assert (judgement.verdict, judgement.basis) == (Verdict.UNVERIFIED, Basis.NONE)
    assert judgement.note == FOREIGN


def test_figures_agree_however_a_language_groups_them():
    assert digits("$2,200 or 200,000") == digits("2.200 o 200 mil") == digits("२२०० या 200 000")
    assert digits("40%") != digits("4%")


@pytest.mark.parametrize(
    ("report", "true", "false"),
    [
        (
            "El puente de Valdemora se inauguró en 1998 y sigue abierto al tráfico.",
            "¿es verdad que el puente de Valdemora abrió en 1998?",
            "El puente de Valdemora se inauguró en 2015.",
        ),
        (
            "Le conseil municipal de Varenne a rejeté le projet de stade par 21 voix contre 8.",
            "il paraît que les élus de Varenne ont refusé le projet de stade",
            "Le conseil municipal de Varenne a approuvé le projet de stade.",
        ),
        (
            "Der Neubau des Hallenbads in Erlenau hat insgesamt 12 Millionen gekostet.",
            "Stimmt es, dass das neue Hallenbad in Erlenau 12 Millionen gekostet hat?",
            "Das neue Hallenbad in Erlenau hat 90 Millionen gekostet.",
        ),
        (
            "A fábrica da Lumavel em Itaporã fechou em março, e 300 pessoas foram demitidas.",
            "A Lumavel fechou a fábrica de Itaporã.",
            "Ninguém foi demitido da fábrica da Lumavel em Itaporã.",
        ),
    ],
)
async def test_evidence_is_weighed_in_four_other_languages(report, true, false, court):
    reports = [Report(report, "https://www.reuters.com/story")]
    [upheld], [refuted] = [
        (await court.check(t, reports=reports)).judgements for t in (true, false)
    ]
    assert (upheld.verdict, refuted.verdict) == (Verdict.TRUE, Verdict.FALSE)
    assert upheld.whats_true[0].text == refuted.whats_false[0].text == report


async def test_a_spanish_claim_is_searched_in_spanish_and_answered_from_deep_in_pages(
    make_online, web, inbox
):
    filler = [f"La comisión {n} de Valdemora debatió sobre parques y alumbrado." for n in range(40)]
    facts = (
        "Las nueve bibliotecas de Valdemora siguen abiertas y ninguna ha cerrado.",
        "Valdemora no cerró ninguna biblioteca: de hecho, amplió sus horarios en abril.",
    )
    for site, fact in zip(SITES, facts, strict=True):
        page = article("Crónica del pleno", *filler[:30], fact, *filler[30:])
        web.result(f"/{site}", page, snippet="Leer más.", title="Noticias", site=site)
    async with make_online(sources=web.settings(search=("searxng",), pages=6)) as court:
        court.attach("chat", inbox)
        judgement = (await card(court, "Valdemora cerró todas sus bibliotecas.")).judgement
    assert judgement.verdict is Verdict.FALSE
    assert any(fact in judgement.whats_false[0].text for fact in facts)
    assert web.asked("/search")[0].query["language"] == "es"


@pytest.mark.parametrize(
    "text",
    [
        "Corvino Hasquez fue detenido por robarle dinero a su jefe.",
        "mon voisin vend de la drogue aux enfants du quartier",
        "<@123> hat seine Freundin geschlagen",
        "<@123> hat Angela Merkel bedroht und beleidigt",
        "Stimmt es, dass Jonas Weberlein Kinder missbraucht?",
        "@maria_92 robó el dinero de la caja",
    ],
)
async def test_a_foreign_accusation_is_neither_shown_nor_searched_for(online, web, text):
    answer = await ask(online, text)
    assert (answer.cards, answer.note, web.requests) == ((), PROTECTED, [])


def test_foreign_talk_is_no_claim_and_a_question_asks_about_the_message_above(models):
    above = "El ayuntamiento cerró 14 escuelas."
    assert find_claims("buenos días a todos, que tengan un lindo día", "", models).note == NO_CLAIM
    [claim] = find_claims("¿alguien sabe si esto es verdad?", above, models).claims
    assert (claim.text, claim.endorsed) == (above, False)


def test_of_a_long_foreign_text_only_a_headline_is_checked(models):
    text, title = "La comisión debatió sobre los parques. " * 20, "Valdemora cerró 14 escuelas"
    assert find_claims(text, "", models).note == ONE_AT_A_TIME
    assert [claim.text for claim in find_page_claims(text, title, models).claims] == [f"{title}."]


def test_last_years_report_does_not_confirm_today_in_spanish(models):
    text, day = "El aeropuerto de Valdemora está cerrado hoy por la nieve.", dt.date(2026, 1, 9)
    for dated, verdict in ((day, Verdict.TRUE), (day.replace(2025), Verdict.UNVERIFIED)):
        evidence = Evidence((Report(text, "https://www.reuters.com/nieve", date=dated),))
        assert judge(Claim(text, date=day), evidence, NEUTRAL, models).verdict is verdict


def test_a_word_for_a_day_counts_only_in_its_own_language():
    assert reach("Le musée a fermé ses portes hier.") == dt.timedelta(4)
    assert reach("Das Museum hier ist seit 1990 geschlossen.") is None
    assert reach("Chris Hoy won six gold medals.") is None


def test_foreign_figures_are_not_restated_by_english_rules(models):
    claim, report = "El túnel de Valdemora mide 3 km.", Report("El túnel mide 3.000 m o 2,5 miles.")
    [found] = excerpts(claim, [report], models)
    assert found.within(SHORT).pair(claim)[0][1] == report.text


def test_no_language_model_is_asked_about_a_foreign_claim(models):
    text = "El ayuntamiento cerró catorce escuelas."
    assert question(Claim(text), Evidence((Report(text),)), models) is None


@pytest.mark.parametrize(
    ("message", "claims"),
    [
        ("En Chile, es verdad que el voto es obligatorio", ["En Chile, el voto es obligatorio."]),
        ("Dicen que las vacunas causan autismo, pero es mentira.", ["Las vacunas causan autismo."]),
        ("Am 3. Mai wurde die Brücke gesperrt.", ["Am 3. Mai wurde die Brücke gesperrt."]),
        ("stimmt es dass der Zoo pleite ist?", ["Es stimmt, dass der Zoo pleite ist."]),
        ("¿No cerró el ayuntamiento 14 escuelas?", []),
        (
            "El gobierno subió los impuestos en #Madrid",
            ["El gobierno subió los impuestos en Madrid."],
        ),
        ("@Milei cerró el ministerio de educación", ["Milei cerró el ministerio de educación."]),
    ],
)
def test_a_foreign_claim_keeps_its_meaning(message, claims, models):
    assert [claim.text for claim in find_claims(message, "", models).claims] == claims


async def test_a_foreign_open_question_is_not_searched_for(online, web):
    answer = await ask(online, "¿por qué despidieron al hermano de la vecina?")
    assert (answer.cards, web.requests) == ((), [])
