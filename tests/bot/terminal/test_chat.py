import datetime as dt
import unicodedata

from hypothesis import example, given
from hypothesis import strategies as st

from bot.court.types import Answer, Card, Request
from bot.terminal import chat, render
from bot.terminal.chat import YOU, Chat
from pipeline.types import FactCheck, Judgement, Line, Rating, Verdict

CLAIM = "The mayor of Elmtown closed every public library."


async def talk(court, capsys, *lines):
    async def typed():
        for line in lines:
            yield line + "\n"

    await Chat(court, typed()).run()
    await court.sweep()
    await court.drain()
    return capsys.readouterr()


async def test_the_first_suggestions_are_answered_from_the_shipped_rulings(court, capsys):
    out, err = await talk(court, capsys, "1", "2", "3")
    heads = [line for line in out.splitlines() if line.startswith("#")]
    assert [head.partition(" ·")[0] for head in heads] == [
        "#1 Pants on Fire",
        "#2 True",
        "#3 False",
    ]
    assert all("PolitiFact rated this" in head for head in heads)
    assert "1  Wind turbine noise causes cancer." in err


async def test_a_ruling_that_arrives_between_chats_is_shown_once(make_court, clock, capsys):
    async with make_court() as court:
        assert (await talk(court, capsys, CLAIM)).out.startswith("#1 Unverified")
    clock.advance(minutes=10)
    async with make_court() as court:
        url, today = "https://www.politifact.com/a/", clock().date()
        await court.known.add([FactCheck(url, CLAIM, Rating.FALSE, "false", published=today)])
        out = (await talk(court, capsys)).out
        assert "a fact-checker has ruled on #1" in out and url in out
        assert (await talk(court, capsys)).out == ""


async def test_commands_work_and_their_mistakes_end_nothing(court, capsys):
    url, day = "https://www.politifact.com/a/", dt.date(2024, 5, 3)
    await court.known.add([FactCheck(url, CLAIM, Rating.FALSE, "false", "Dana Reyes", day, day)])
    out, _ = await talk(
        court,
        capsys,
        *("/evidence", "/evidence x", "/unsubscribe 99", "/subscribe", "/nonsense", "hello!"),
        *("/check Wind turbine noise causes cancer.", "/evidence", "/history turbine"),
        *("/legitimacy Dana Reyes", "/subscribe person Dana Reyes", "/subscriptions", "/status"),
        *("/quit", "Never asked."),
    )
    expected = [
        *("Check a claim first", "That takes a number", "no such subscription", "Say what to"),
        *("/examples", "#1 Pants on Fire", "Scores", "#1 Pants on Fire · Wind turbine"),
        *("Dana Reyes: legitimacy", "Following Dana Reyes", "person: Dana Reyes", "Rulings"),
    ]
    for text in expected:
        assert text in out
        out = out.partition(text)[2]
    assert "Never asked" not in out


async def test_the_oldest_check_makes_room_for_a_new_subscription(court, capsys, monkeypatch):
    monkeypatch.setattr(chat, "MOST", 2)
    await talk(court, capsys, "1", "2", "3")
    assert sorted(each.subject for each in await court.subscriptions.of(YOU)) == ["2", "3"]


@given(st.text(st.characters(max_codepoint=0x2070), max_size=40))
@example("\x1b]0;title\x07\x1b[2J\x9b31m\r\u202eok")
def test_nothing_that_people_wrote_can_drive_the_terminal(text):
    now = dt.datetime(2026, 3, 2, tzinfo=dt.UTC)
    lines = (Line(text, text, source=text),)
    judgement = Judgement(text, Verdict.UNVERIFIED, whats_true=lines, failed=(text,), note=text)
    answer = Answer(Request("k", YOU, text), (Card(1, judgement, now),), note=text, read=text)
    shown = render.answer_text(answer, now).replace("\n", "")
    assert "\u202e" not in shown and "Cc" not in map(unicodedata.category, shown)


async def test_the_last_answer_can_be_asked_about_and_searched_for(court, capsys):
    asked = ("why?", "1", "source?", "what's the capital of Peru", "/search turbines")
    out, _ = await talk(court, capsys, *asked, "/more", "/trending")
    for text in (
        *("To ask about a check", "#1 Sources: Pants on Fire", "politifact.com", "I check claims"),
        *("#1 Pants on Fire · Wind", "Ruling", "no more", "#1 Pants on Fire · Wind"),
    ):
        assert text in out
        out = out.partition(text)[2]
