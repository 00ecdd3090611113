import subprocess
import sys
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from pipeline.claims.finder import MOST_CLAIMS, find_claims, find_page_claims
from pipeline.limits import CLAIM_CHARS, Refused
from pipeline.text.negation import negations
from pipeline.text.quantities import numbers

PIECES = [
    *"\"'`*_~|#@<>[]()?!.,:-\n\r\\/ ½🚨\u200b\ud800İß",
    *"did is it true that he they not The MAYOR signed 12 lol No Says why and n't 's".split(),  # noqa: SIM905
    "https://a.example/",
    "<@1>",
    "That's false.",
]
scraps = st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from(["", " "])), max_size=40).map(
    lambda pairs: "".join(piece + gap for piece, gap in pairs)
)


@settings(max_examples=30)
@given(text=scraps | st.text(), context=scraps, times=st.sampled_from([1, 12]))
def test_any_text_gives_claims_within_the_limits_or_a_note(text, context, times, models):
    for find in (find_claims, find_page_claims):
        with suppress(Refused):
            found = find(text * times, context, models)
            assert bool(found.claims) != bool(found.note)
            assert len(found.claims) <= MOST_CLAIMS
            assert all(0 < len(claim.text) <= CLAIM_CHARS for claim in found.claims)


@given(
    marks=st.lists(
        st.sampled_from(
            ["*{}*", "**{}**", "_{}_", "||{}||", "`{}`", "~~{}~~", "{} 🚨", "\u2060{}"]
        ),
        min_size=8,
        max_size=8,
    ),
    case=st.sampled_from([str, str.upper, str.lower]),
    denial=st.sampled_from(["did not", "didn't", "didn’t", "didnt"]),
    amount=st.integers(2, 10**7),
)
def test_decoration_never_loses_a_not_or_a_number(marks, case, denial, amount, models):
    words = ["The", "council", denial, "spend", f"${amount:,}", "on", "new", "buses"]
    text = " ".join(mark.format(case(word)) for mark, word in zip(marks, words, strict=True))
    cleaned = find_claims(text, "", models).cleaned
    assert (negations(cleaned), numbers(cleaned)) == (1, {amount})


def test_the_longest_hostile_texts_are_cleaned_within_a_cap_on_processor_time():
    # A quadratic pattern needs minutes for any one of these; together they take seconds.
    program = """
import resource
from pipeline.claims.cleaning import clean_lines
from pipeline.claims.links import links_in
from pipeline.limits import TEXT_CHARS
resource.setrlimit(resource.RLIMIT_CPU, (60, 60))
for unit in [*'[(*_~#@>.-:1 A', '[a](http://', 'http://(', '~~1', '> ', 'a_', '#1', 'a\\n', '&#']:
    text = unit * (TEXT_CHARS // len(unit)) + 'x'
    clean_lines(text), links_in(text)
"""
    assert subprocess.run([sys.executable, "-c", program], check=False).returncode == 0
