import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.limits import DOCUMENT_BYTES, DOCUMENT_PAGES, UNPACKED_BYTES
from pipeline.sources.documents.reading import read_document
from pipeline.sources.documents.types import BadFile
from pipeline.sources.excerpt import excerpt
from pipeline.text.layout import sentences
from tests.documents import SCAN, archive, pdf, word, workbook

SIGNED = (
    "After a debate that ran for most of the evening and drew speakers from every ward, the mayor "
    "of Elmtown signed Bill 12."
)
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"


def paged(data):
    return [(each.page, each.text) for each in sentences(read_document(data).text)]


def run(text, mark=""):
    return f'<w:r>{mark}<w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_sentence_of_a_pdf_is_whole_and_on_the_page_where_it_begins():
    fares = "Fares rose by five percent in March."
    data = pdf(fares, f"{SIGNED} The clerk did", "not attend. It rained.", head="Minutes")
    assert paged(data) == [
        (1, "Minutes"),
        (1, fares),
        (2, SIGNED),
        (2, "The clerk did not attend."),
        (3, "It rained."),
    ]


def test_lines_that_differ_only_in_their_figures_are_no_running_head():
    years = [f"In {year} the rate was 4%." for year in (2019, 2020, 2021)]
    assert paged(pdf(*years)) == list(enumerate(years, 1))


def test_scanned_pages_keep_their_numbers_and_are_named():
    document = read_document(pdf(SCAN, "Fares rose.", password=""))
    assert next((s.page, s.text) for s in sentences(document.text)) == (2, "Fares rose.")
    assert document.note == "Pages that are scans or pictures were not read: 1."


def test_a_docx_is_read_with_its_tracked_changes_accepted():
    deleted = "<w:del><w:r><w:delText>gladly </w:delText></w:r></w:del>"
    edited = f"{run('The mayor did ')}<w:ins>{run('not ')}</w:ins>{deleted}{run('sign it.')}"
    assert paged(word(edited)) == [(1, "The mayor did not sign it.")]


def test_a_docx_has_the_pages_that_word_noted():
    noted = "<w:lastRenderedPageBreak/>"
    data = word("Fares rose.", "\f", run("It rained.", noted), run("Bill 12 passed.", noted))
    assert paged(data) == [(1, "Fares rose."), (2, "It rained."), (3, "Bill 12 passed.")]


def test_typed_breaks_give_pages_only_where_none_can_have_overflowed():
    assert paged(word("Fares rose.", "\f", SIGNED)) == [(1, "Fares rose."), (2, SIGNED)]
    assert paged(word(*["Fares rose."] * 60, "\f", SIGNED))[-1] == (None, SIGNED)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf(SCAN, SCAN), "is a scan.*OCR"),
        (lambda: pdf(SIGNED, password="secret"), "encrypted"),
        (lambda: pdf(SIGNED)[:400], "damaged"),
        (lambda: pdf(*["."] * (DOCUMENT_PAGES + 1)), "501 pages; the limit is 500"),
        (lambda: b"%PDF-" + bytes(DOCUMENT_BYTES), "limit of 20 MiB"),
        (lambda: word(SIGNED)[:5000], "damaged"),
        (lambda: word(), "has no text"),
        (lambda: archive({"word/document.xml": "<"}), "damaged"),
        (lambda: archive({"word/document.xml": bytes(UNPACKED_BYTES + 1)}), "unpacked.*100 MiB"),
        (lambda: archive({"notes.txt": SIGNED}), "is no .docx"),
        (lambda: workbook(Sheet=[["claim"]]), "is a workbook"),
        (lambda: OLE + "EncryptedPackage".encode("utf-16-le"), "encrypted"),
        (lambda: OLE + "WordDocument".encode("utf-16-le"), "old format"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(make, cause):
    with pytest.raises(BadFile, match=cause):
        read_document(make())


def test_a_parser_that_runs_out_of_time_is_stopped():
    with pytest.raises(BadFile, match="took longer to read"):
        read_document(pdf(SIGNED), seconds=0.001)


@given(st.lists(st.integers(0, 6), min_size=2, max_size=12), st.integers(40, 400))
def test_a_document_that_is_cut_keeps_its_page_numbers(lengths, limit):
    text = "\f".join(f"Item {page} was heard.\n" * n for page, n in enumerate(lengths, 1))
    cut = excerpt(text, "Item 5", limit)
    assert len(cut) <= limit
    assert all(each.text == f"Item {each.page} was heard." for each in sentences(cut))
