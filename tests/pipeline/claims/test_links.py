import pytest
from hypothesis import given
from hypothesis import strategies as st

from pipeline.claims.links import canonical, links_in, same_page

STORY = "https://news.example/2026/story"


@pytest.mark.parametrize(
    "message",
    ["{}", "see {}.", "<{}>", "||{}||", "[the story]({})", "({})", "**{}**", "“{}”", "this{}?!"],
)
def test_a_link_is_found_without_what_surrounds_it(message):
    assert links_in(message.format(STORY)) == [STORY]


def test_links_come_once_and_in_order():
    wiki = "https://en.wikipedia.org/wiki/Mercury_(planet)"
    found = links_in(f"{wiki} www.a.example/x, {wiki} https:// ftp://b.example")
    assert found == [wiki, "https://www.a.example/x"]


@pytest.mark.parametrize(
    "shared",
    [
        f"{STORY}?utm_source=x&fbclid=1#top",
        "https://m.news.example/2026/story",
        "https://amp.news.example/2026/story/amp",
        "https://NEWS.example/amp/2026/story?amp=1",
        "https://www.google.com/amp/s/news.example/2026/story.amp",
        "https://news-example.cdn.ampproject.org/c/s/news.example/2026/story",
        "https://l.facebook.com/l.php?u=https%3A%2F%2Fnews.example%2F2026%2Fstory&h=AT0",
    ],
)
def test_every_way_of_sharing_a_page_gives_its_own_address(shared):
    assert canonical(shared) == STORY


@pytest.mark.parametrize("host", ["fxtwitter.com", "vxtwitter.com", "mobile.twitter.com", "x.com"])
def test_mirrors_of_a_post_lead_to_the_post(host):
    assert canonical(f"https://{host}/ann/status/12/photo/1?s=20") == "https://x.com/ann/status/12"


@pytest.mark.parametrize(
    "url",
    [
        "http://127.0.0.1:8080/a?id=1&s=2&q=a%20b",
        "https://m.me/ann",
        "https://mobile.co.uk/phones",
        "https://news.example/camp/amplifiers",
        "https://news.example/go?url=https://other.example/",
        "not a link",
    ],
)
def test_what_chooses_the_page_is_kept(url):
    assert canonical(url) == url


def test_a_page_is_the_same_under_another_scheme_but_not_another_query():
    assert same_page("http://www.news.example/2026/story/?utm_medium=a", STORY)
    assert not same_page(f"{STORY}?page=2", STORY)
    assert not same_page(None, None)


@given(st.lists(st.sampled_from([*"[]():/@?#&=%. a1", "https://", "www.", "/amp", "℀"])))
def test_any_link_that_is_found_has_a_web_address(pieces):
    for link in links_in("".join(pieces)):
        assert canonical(link).lower().startswith(("http://", "https://"))
