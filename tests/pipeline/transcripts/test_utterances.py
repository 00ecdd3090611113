import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.limits import SENTENCES, Refused
from pipeline.transcripts.utterances import utterances

FARES, ROUTES, DENIAL = "Fares rose 5% in March.", "Dr. Lee cut four night routes.", "He did not."
HALVES = "Dr. Lee cut", "four night routes."
TIMED = {
    "srt": f"1\r\n00:00:01,000 --> 00:00:04,000\r\nANA RUIZ: {FARES}\r\n\r\n"
    f"2\r\n00:00:05,000 --> 00:00:06,000\r\n<i>{HALVES[0]}...</i>\r\n\r\n"
    f"3\r\n00:00:07,000 --> 00:00:08,000\r\n{{\\an8}}...{HALVES[1]}\r\n[APPLAUSE]\r\n\r\n"
    f"4\r\n01:00:09,000 --> 01:00:11,000\r\n- BEN COLE: {DENIAL}\r\n",
    "vtt with voices": "WEBVTT - Debate\nKind: captions\n\nNOTE Checked by\nthe desk.\n\n"
    f"a1f-0\n00:01.000 --> 00:04.000 align:start position:0%\n<v Ana Ruiz>{FARES}</v>\n\n"
    f"a1f-1\n00:05.000 --> 00:06.000\n<v Ana Ruiz>{HALVES[0]}</v>\n\n"
    f"a1f-2\n00:07.000 --> 00:08.000\n<v Ana Ruiz>{HALVES[1]}</v>\n\n"
    f"01:00:09.000 --> 01:00:11.000\n<v.loud Ben Cole>{DENIAL}",
    "rolling captions": f"WEBVTT\n\n00:00:01.000 --> 00:00:04.000\n \n"
    f"&gt;&gt; Ana Ruiz: {FARES}\n\n"
    f"00:00:05.000 --> 00:00:06.000\n&gt;&gt; Ana Ruiz: {FARES}\n"
    "Dr.<00:00:05.200><c> Lee cut</c>\n\n"
    f"00:00:07.000 --> 00:00:08.000\n{HALVES[0]}\n{HALVES[1]}\n\n"
    f"01:00:09.000 --> 01:00:11.000\n{HALVES[1]}\n&gt;&gt; Ben Cole: {DENIAL}",
    "sbv": f"0:00:01.000,0:00:04.000\n>> ANA RUIZ: {FARES}\n\n0:00:05.000,0:00:08.000\n{ROUTES}\n\n"
    f"1:00:09.000,1:00:11.000\n>> BEN COLE: {DENIAL}",
    "a recogniser's log": f"[00:01.000 --> 00:04.000]  Ana Ruiz: {FARES}\n"
    f"[00:05.000 --> 00:08.000]  {ROUTES}\n[01:00:09.000 --> 01:00:11.000]  Ben Cole: {DENIAL}",
    "a name under each cue": f"0:0:1.0 --> 0:0:4.320\nAna Ruiz\n{FARES}\n0:0:5.0 --> 0:0:8.1\n"
    f"Ana Ruiz\n{ROUTES}\n1:0:9.0 --> 1:0:11.0\nBen Cole\n{DENIAL}",
    "copied from a video": f"0:01\nAna Ruiz: {FARES}\n0:05\n{HALVES[0]}\n0:07\n{HALVES[1]}\n"
    f"1:00:09\nBen Cole: {DENIAL}",
    "name and time": f"Ana Ruiz  0:01  \n{FARES}\n\nAna Ruiz  0:05\n{ROUTES}\n\n"
    f"Ben Cole  1:00:09\n{DENIAL}",
    "time in brackets": f"Ana Ruiz (00:01):\n{FARES}\n\n(00:05)\n{ROUTES}\n\n"
    f"Ben Cole: (01:00:09)\n{DENIAL}",
    "time first": f"[00:00:01] **Ana Ruiz:** {FARES} [00:00:05] {ROUTES}\n"
    f"[01:00:09] **Ben Cole:** {DENIAL}",
    "bare time first": f"00:00:01\tAna Ruiz:\t{FARES}\n00:00:05\tAna Ruiz:\t{ROUTES}\n"
    f"01:00:09\tBen Cole:\t{DENIAL}",
}
LABELLED = {
    "colons": f"Ana Ruiz: {FARES} {ROUTES}\nBen Cole: {DENIAL}",
    "introduced": f"ANA RUIZ, MAYOR OF ELMTOWN: {FARES} (Applause.)\n\nRUIZ: {ROUTES}\n\n"
    f"(CROSSTALK)\n\nBEN COLE (R-OH): {DENIAL}",
    "one line": f"ANA RUIZ: {FARES} {ROUTES} BEN COLE: {DENIAL}",
    "label above": f"Ana Ruiz:\n{FARES}\n{HALVES[0]}\n{HALVES[1]}\n\nBen Cole:\n{DENIAL}",
    "name above": f"Ana Ruiz\n{FARES}\n\nAna Ruiz\n{ROUTES}\n\nBen Cole\n{DENIAL}",
    "brackets": f"[Ana Ruiz] {FARES}\n[Ana Ruiz] {ROUTES}\n[Ben Cole] {DENIAL}",
    "table": f"| Ana Ruiz | {FARES} |\n| Ana Ruiz | {ROUTES} |\n| Ben Cole | {DENIAL} |",
}
SAID = [("Ana Ruiz", FARES), ("Ana Ruiz", ROUTES), ("Ben Cole", DENIAL)]


@pytest.fixture(scope="session")
def read(models):
    return lambda text, by_paragraph=False: utterances(text, by_paragraph, models)


@pytest.mark.parametrize("form", TIMED)
def test_timed_text_gives_each_sentence_its_speaker_and_time(read, form):
    found = read(TIMED[form])
    assert [(said.speaker, said.text) for said in found] == SAID
    assert [str(said.place) for said in found] == ["0:01", "0:05", "1:00:09"]


@pytest.mark.parametrize("form", LABELLED)
def test_labels_name_the_speaker_and_are_no_part_of_a_sentence(read, form):
    assert [(said.speaker, said.text) for said in read(LABELLED[form])] == SAID


def test_an_official_record_is_read(read):
    text = f"Mr. COLE of Ohio. {FARES}\nQ    Did they?\nTHE PRESIDENT:  {DENIAL}"
    assert [said.speaker for said in read(text)] == ["Mr. Cole", "Q", "The President"]


def test_a_surname_that_two_share_is_given_to_neither(read):
    text = f"Ana Ruiz: {FARES}\nLuis Ruiz: {ROUTES}\nRuiz: {DENIAL}"
    assert [said.speaker for said in read(text)] == ["Ana Ruiz", "Luis Ruiz", "Ruiz"]


def test_a_new_voice_with_no_name_is_not_the_last_speaker(read):
    text = f"1\n00:00:01,000 --> 00:00:04,000\n>> ANA RUIZ: {FARES} >> {DENIAL}"
    assert [said.speaker for said in read(text)] == ["Ana Ruiz", None]


def test_an_article_has_no_speakers_and_keeps_its_times(read):
    lines = ["Bus Fares Rise", FARES, "10:30 is when it closes.", f"Reuters: {ROUTES}", "Note: no."]
    found = read("\n".join(lines), True)
    assert [(said.speaker, said.text) for said in found] == [(None, line) for line in lines]
    assert str(found[3].place) == "paragraph 4"


def test_a_place_is_a_page_a_line_or_failing_those_a_sentence(read):
    assert str(read(f"{FARES}\f\f{ROUTES}\f")[1].place) == "p. 3"
    assert str(read(f"{FARES}\r\n\r\n{ROUTES}")[1].place) == "line 3"
    assert str(read(f"{FARES} {ROUTES}")[1].place) == "sentence 2"


@given(st.integers(50, 100), st.integers(1, 6))
def test_wrapping_changes_no_sentence(read, width, times):
    said = [FARES, ROUTES, "The mayor of Elmtown signed Bill 12 on Monday at City Hall."] * times
    assert [each.text for each in read(textwrap.fill(" ".join(said), width))] == said


def test_captions_without_punctuation_are_marked_as_pieces(read):
    cues = (f"0:{n:02}\nand then the fares went up again\n" for n in range(20))
    found = read("".join(cues))
    assert len(found) > 10 and all(said.partial for said in found)
    assert found[-1].place.time == "0:18"


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Go on. " * (SENTENCES + 1), "3,001 sentences"), ("a " * 110_000, "200,000")],
)
def test_too_long_a_text_is_refused(read, text, cause):
    with pytest.raises(Refused, match=cause):
        read(text)


PIECES = [
    "0:01",
    " --> ",
    "[",
    "]",
    "(",
    ")",
    ">> ",
    "ANA",
    ":",
    "\n",
    "\n\n",
    "\f",
    "...",
    "- ",
    "|",
]


@given(st.lists(st.sampled_from([*PIECES, " ", "<v A>", FARES, "and"]), max_size=25))
def test_any_text_gives_sentences_in_order(read, pieces):
    found = read("".join(pieces))
    assert [said.place.sentence for said in found] == list(range(1, len(found) + 1))
