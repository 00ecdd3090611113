import datetime as dt

import pytest

from pipeline.limits import Refused
from pipeline.sources.article import MOST_TAGS, read_article, require_simple
from tests.fakeweb import article

URL = "https://news.example/story"
CLAIM = "The Eastbrook council doubled bus fares on Monday."


def page(body, title="Daily News"):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def test_an_article_gives_its_text_title_and_date():
    head = '<meta property="article:published_time" content="2026-03-02T09:00:00Z">'
    read = read_article(article("Fares double", CLAIM, "Riders objected.", head=head), URL)
    assert CLAIM in read.text
    assert "Home" not in read.text
    assert (read.title, read.date) == ("Fares double", dt.date(2026, 3, 2))


@pytest.mark.parametrize(
    "extra",
    [
        "<noscript>Please enable JavaScript to view the comments.</noscript>",
        '<header><form><input name="user"><input type="password"></form></header>',
        "<footer><p>© 2019 Daily News. We use cookies.</p></footer>",
        "<script>track()</script>",
    ],
)
def test_a_short_article_is_not_mistaken_for_a_wall(extra):
    read = read_article(page(f"<article><p>{CLAIM}</p></article>{extra}"), URL)
    assert (read.text, read.date) == (CLAIM, None)


def test_an_article_about_logging_in_is_read():
    prose = [f"In district {n}, the county moved its permit forms online in May." for n in range(9)]
    read = read_article(article("Permits", *prose, "Residents must log in to view them."), URL)
    assert prose[0] in read.text


@pytest.mark.parametrize(
    "wall",
    [
        page('<noscript>You need to enable JavaScript to run this app.</noscript><div id="a"/>'),
        page("<h1>JavaScript is not available.</h1><p>Switch browsers to go on using us.</p>"),
        page("<div>Please enable JS and disable any ad blocker</div>"),
        page("<div>Loading the latest news for you</div><script src='app.js'></script>"),
        page("<h1>Welcome back</h1><p>Millions of people meet here.</p><input type=password>"),
        page("<main><p>You must log in to continue.</p></main>"),
        page("<p>See everyday moments from your close friends.</p>", "Login • Photos"),
        page("<article><h1>Fares double</h1><p>Subscribe to continue reading.</p></article>"),
        page("<p>Verifying you are human. This may take a few seconds.</p>", "Just a moment..."),
        page("<p>The page that you asked for has moved or never existed.</p>", "Page not found"),
        page("<p>We use cookies and data to deliver our services.</p><button>Accept all</button>"),
        page(""),
        "",
    ],
)
def test_a_wall_is_never_taken_for_an_article(wall):
    with pytest.raises(Refused, match=r"^Could not read that link"):
        read_article(wall, URL)


def test_a_page_that_would_take_minutes_is_refused_before_it_is_built():
    with pytest.raises(Refused, match="elements; the limit is"):
        require_simple("<br>" * (MOST_TAGS + 1))
    with pytest.raises(Refused, match="attributes; the limit is"):
        require_simple(f"<p {' '.join(f'a{n}=1' for n in range(50_000))}>")
