import datetime as dt
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.files import rows
from bot.files.claims import BadRow, BatchRow, read_batch, read_reports
from bot.files.dates import parse_time
from bot.files.imports import read_accounts, read_factchecks, read_posts
from pipeline.limits import REPORTS, Refused
from pipeline.types import Account, Claim, FactCheck, Rating, Report
from tests.documents import archive, word

URL = "https://www.politifact.com/a/"
CHECK = FactCheck(
    URL, "Café fares rose, twice.", Rating.PANTS_FIRE, "pants-fire", stated=dt.date(2024, 5, 13)
)
HEADER = "url,statement,ruling,stated"
ROW = f'{URL},"Café fares rose, twice.",pants-fire,2024-05-13'
OBJECT = json.dumps({"URL": URL, "Statement": CHECK.statement, "ruling": "PANTS FIRE"})


@pytest.fixture
def saved(tmp_path):
    def save(content, name="rows.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}\n{ROW}\n",
        f"\ufeff{HEADER}\r\n{ROW}\r\n",
        f"{HEADER}\r{ROW}",
        f"```csv\n{HEADER}\n{ROW}\n```\n",
        f"Rulings, 2024,,\n\n{HEADER},,\n,,,\n{ROW},,\n\n{HEADER},,\n",
        f"sep=;\nURL; Statement ;RULING;Stated\n{URL};{CHECK.statement};Pants on Fire!;13.05.2024",
        f"stated\turl\tstatement\truling\n13 May 2024\t{URL}\t{CHECK.statement}\tpants-fire",
        f'{HEADER}\n{URL}, "Cafe\u0301\xa0fares rose, twice.", pants_fire, 5/13/24',
        f'\ufeff\r\n{OBJECT[:-1]}, "stated": "May 13th, 2024", "other": [1]}}\r\n\r\n',
    ],
)
def test_a_file_gives_the_same_rows_however_it_was_saved(saved, content):
    assert read_factchecks(saved(content)) == [CHECK]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}\n\n{URL},Fares rose.,false,01/02/2024", "line 3.*2 January 2024 or 1 February"),
        (f"{HEADER}\n{URL},Fares rose.,false,May 2024", "line 2.*not a whole date"),
        (f"{HEADER}\n{URL},Fares rose.,false,45425", "line 2.*not a date"),
        (f"{HEADER}\n{URL},Fares rose, twice.,false,2024-05-13", "line 2.*5 cells under 4"),
        (f'{HEADER}\n{URL},"Fares rose.,false,\n{ROW}', "line 2.*quote is out of place"),
        (f"{HEADER}\n{ROW}\n{URL},,false,", 'line 3.*"statement" is missing'),
        (f"{HEADER}\njavascript:alert(1),Fares rose.,false,", "line 2.*not a link"),
        (f"{HEADER}\n{ROW}".encode("cp1252"), "line 2.*not UTF-8"),
        (f"{HEADER}\n{ROW}".encode("utf-16"), "not UTF-8"),
        (b"PK\3\4\0\0", "is damaged or incomplete"),
        (f"{HEADER},Ruling\n{ROW},true", 'two columns named "ruling"'),
        ("link,text\na,b", "no header row with the columns url, statement, ruling"),
        (f"[\n{OBJECT}\n]", "one JSON document"),
        (f"{OBJECT}\n{OBJECT[:-1]}", "line 2.*not valid JSON"),
        (HEADER, "has no rows"),
        (HEADER + "\nx,y,z" * 25, "15 more bad rows"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(saved, content, cause):
    with pytest.raises(Refused, match=cause):
        read_factchecks(saved(content))


@pytest.mark.parametrize(("order", "month"), [("mdy", 1), ("dmy", 2)])
def test_the_date_order_settles_an_ambiguous_date_and_leaves_the_others(order, month):
    assert parse_time("01/02/2024", order).month == month
    assert parse_time("2024/01/02", order).month == 1
    assert parse_time("2 Jan 2024", order).month == 1


def test_a_zone_name_that_could_mean_several_offsets_is_not_guessed():
    with pytest.raises(ValueError, match="not a date"):
        parse_time("13 May 2024 10:00 CST")


@given(
    st.dates(dt.date(1990, 1, 1), dt.date(2040, 1, 1)),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y"]),
)
def test_a_date_is_read_rightly_or_called_ambiguous(date, spelling):
    try:
        assert parse_time(date.strftime(spelling)).date() == date
    except ValueError as error:
        assert "could be" in str(error) and date.day <= 12


def test_a_flip_or_an_unknown_label_is_imported_without_a_rating(saved):
    content = f"{HEADER}\n{URL},A.,Full Flop\n{URL},B.,Truish\n{URL},C.,barely-true"
    assert [(check.rating, check.ruling) for check in read_factchecks(saved(content))] == [
        (None, "full-flop"),
        (None, "Truish"),
        (Rating.MOSTLY_FALSE, "mostly-false"),
    ]


def test_accounts_come_one_to_a_row_or_one_to_a_column(saved):
    long = "name,platform,handle,aliases\nAnn Lee,Twitter,@AnnLee,The Mayor|Annie Lee"
    wide = "Name,Nickname,Surname,X handle,Feed\nRobert Ray,Bob,Ray,,https://ray.example/rss"
    assert read_accounts(saved(long)) == [
        Account("Ann Lee", "x", "AnnLee", ("The Mayor", "Annie Lee"))
    ]
    assert read_accounts(saved(wide)) == [
        Account("Robert Ray", "rss", "https://ray.example/rss", ("Bob Ray",))
    ]


def test_an_archived_post_gets_its_link_and_its_time_in_utc(saved):
    (post,) = read_posts(
        saved("handle,id,time,text\nAnn,12,Mon May 13 23:30:00 -0200 2024,A &amp; B")
    )
    assert (post.text, post.url) == ("A & B", "https://x.com/Ann/status/12")
    assert post.time.isoformat() == "2024-05-14T01:30:00+00:00"


def test_a_post_id_that_a_spreadsheet_rounded_is_named(saved):
    with pytest.raises(Refused, match="Spreadsheets round"):
        read_posts(saved("handle,id,time,text\nAnn,6.82724E+17,2024-05-13,Hello"))


def test_a_batch_goes_on_past_bad_rows_and_drops_the_labels(saved, monkeypatch):
    monkeypatch.setattr(rows, "MAX_ROW_CHARS", 5_000)
    lines = [
        "{oops",
        json.dumps({"id": 2, "claim": "A.", "label": "true", "reports": [{"text": "B."}]}),
        json.dumps({"id": "c", "claim": " "}),
        json.dumps({"claim": "long" * 5_000}),
        json.dumps({"id": "e", "claim": "A.", "reports": ["B."] * (REPORTS + 1)}),
        json.dumps({"id": "f", "claim": "A.", "reports": [{"text": ""}]}),
    ]
    read = list(read_batch(saved("\n".join(lines), "rows.jsonl")))
    assert read[1] == BatchRow(2, Claim("A."), (Report("B."),))
    assert read[5] == BatchRow("f", Claim("A."))
    assert [(row.id, row.error[:6]) for row in read if isinstance(row, BadRow)] == [
        (None, "line 1"),
        ("c", "line 3"),
        (None, "line 4"),
        ("e", "line 5"),
    ]


def test_a_single_column_of_claims_keeps_its_commas(saved):
    assert list(read_batch(saved("Claim\nFares rose, twice."))) == [
        BatchRow(None, Claim("Fares rose, twice."))
    ]


def test_a_report_is_a_text_a_page_or_a_table(saved):
    text = "The mayor signed Bill 12 on Monday, after a long debate in the council."
    page = f"<html><body><script>x()</script><article><p>{text}</p></article></body></html>"
    assert read_reports(saved(f"\ufeff{text}\r\n", "a.txt")) == [Report(text, title="a.txt")]
    assert read_reports(saved(page, "a.HTML")) == [Report(text, title="a.HTML")]
    assert read_reports(saved(f"text;url\n{text};{URL}")) == [Report(text, URL)]


def test_a_poor_report_costs_only_what_cannot_be_read_of_it(saved, caplog):
    reports = [
        {"text": "Fares\0 rose."},
        {"text": "Cut short \ud83d", "url": ["a"], "date": "last spring"},
        {"text": {"body": "Nested."}},
        {"url": URL},
        None,
        {"text": "Fares fell.", "url": URL},
    ]
    kept = [Report("Fares rose."), Report("Cut short \ufffd"), Report("Fares fell.", URL)]
    batch = saved(json.dumps({"claim": "A.", "reports": reports}), "batch.jsonl")
    assert list(read_batch(batch)) == [BatchRow(None, Claim("A."), tuple(kept))]
    assert "Report 2 is read without its date: line 1" in caplog.text
    assert "Report 3 is left out" in caplog.text
    assert read_reports(saved("\n".join(map(json.dumps, reports)), "reports.jsonl")) == kept
    assert read_reports(saved("Fares\0 rose.", "a.txt"))[0].text == "Fares rose."


def test_reports_are_refused_where_none_can_be_read(saved):
    [row] = read_batch(saved('{"claim": "A.", "reports": [{"content": "B."}]}', "a.jsonl"))
    assert 'no "text"' in row.error
    with pytest.raises(Refused, match='line 1: "text" is missing'):
        read_reports(saved('{"content": "B."}', "a.jsonl"))
    with pytest.raises(Refused, match="not UTF-8"):
        read_reports(saved("Fares rose.".encode("utf-16-le"), "a.txt"))


def test_a_page_is_read_in_its_own_encoding_and_at_any_length(saved):
    text = "The café’s fares rose to €3 on Monday, after a long debate in the council."
    page = f'<html><head><meta charset="windows-1252"></head><body><article><p>{text}</p></article>'
    page += '<i class="icon"></i>' * 190_000
    assert read_reports(saved(page.encode("cp1252"), "a.html"))[0].text == text


@pytest.mark.parametrize(
    ("name", "content", "called"),
    [
        ("a.docx", word("Fares rose."), "a document"),
        ("a.zip", archive({"a.csv": HEADER}), "compressed"),
        ("a.json.gz", gzip.compress(f"{HEADER}\n{ROW}".encode(), mtime=0), "compressed"),
    ],
    ids=["docx", "zip", "gzip"],
)
def test_a_file_that_is_no_table_is_called_what_it_is(saved, name, content, called):
    with pytest.raises(Refused, match=f"is {called}"):
        read_factchecks(saved(content, name))


PIECES = [HEADER, ROW, OBJECT, "claim,reports,date", "name,handle,id,time,text", "9" * 30, "1e999"]
PIECES += [*'\n\n\r\t,,;"[]{}:/\0-+', '{"claim":', '"reports":[', "null", "Ann", "12", "1/2/3 4pm"]
FILES = st.lists(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=3), max_size=30)


@given(FILES, st.sampled_from(["a.csv", "a.jsonl", "a.txt"]))
def test_any_bytes_give_rows_or_a_refusal(tmp_path_factory, pieces, name):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(b"".join(pieces))
    for read in (read_factchecks, read_accounts, read_posts, read_batch, read_reports):
        try:
            assert all("\\x00" not in repr(getattr(row, "claim", "")) for row in read(path))
        except Refused as refusal:
            assert name in str(refusal)


@given(st.text("0123456789/-.:+ TZapmMayUTC", max_size=30))
def test_any_text_gives_an_aware_time_or_a_cause(text):
    try:
        assert parse_time(text).astimezone(dt.UTC)
    except ValueError as error:
        assert str(error).startswith(("is not", "could be"))
