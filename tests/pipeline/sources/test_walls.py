import pytest

from pipeline.limits import Refused
from pipeline.sources.article import read_article
from pipeline.sources.walls import is_notice
from tests.fakeweb import article

URL = "https://news.example/story"
CONSENT = (
    "We and our 842 partners store and access information on your device, such as cookies, and "
    "process personal data for advertising and content measurement and audience research. With "
    "your permission we and our partners may use precise geolocation data and identification "
    "through device scanning. You may click to consent to our processing as described above. "
    "Alternatively you may access more detailed information and change your preferences before "
    "consenting. Some vendors rely on legitimate interest. You can withdraw consent at any time."
)
NOTICES = [
    ("cookie", CONSENT),
    ("cookie", "We value your privacy. By clicking Accept, you agree to the storing of cookies."),
    ("region", "Sorry, this content isn’t available in your country."),
    (
        "region",
        "Unfortunately, our website is currently unavailable in most European countries. We are "
        "engaged on the issue and committed to looking at options that support our full range of "
        "digital offerings to the EU market. We continue to identify technical compliance "
        "solutions that will provide all readers with our award-winning journalism.",
    ),
    ("error", "404 Not Found. The requested URL was not found on this server."),
    ("error", "Oops! We couldn't find the page you were looking for. Try our search."),
    ("error", "The page you requested does not exist or has been moved."),
    ("error", "The server encountered an internal error and was unable to complete your request."),
    ("error", "503 Service Temporarily Unavailable"),
    ("error", "Our site is currently undergoing scheduled maintenance. We’ll be back shortly."),
    ("parked", "This domain may be for sale. Contact the owner to make an offer."),
    ("parked", "This web page is parked free, courtesy of its registrar."),
]
NEWS = [
    "The council's website was down for maintenance on Monday.",
    "The service is temporarily unavailable, the ferry operator said on Monday.",
    "Readers in France now see “This content is not available in your region” on 1,000 sites.",
    "If a film is not available in your country, the cause is usually a licence.",
    "The regulator fined the firm because its site uses cookies without consent.",
    "Most people accept all cookies without reading the notice, a study found.",
    "Students must log in to the portal by Friday.",
    "A 503 Service Unavailable error took the tax office offline for six hours.",
    "Bus fares doubled in Elmtown in March. We use cookies.",
]


@pytest.mark.parametrize(("reason", "notice"), NOTICES)
def test_a_notice_is_neither_a_page_nor_a_snippet(reason, notice):
    assert is_notice(notice)
    with pytest.raises(Refused, match=f"^Could not read that link: .*{reason}"):
        read_article(article("Daily News", notice), URL)


@pytest.mark.parametrize("news", NEWS)
def test_news_about_walls_and_outages_is_read(news):
    assert not is_notice(news)
    assert news in read_article(article("Daily News", news), URL).text


@pytest.mark.parametrize("title", ["500 Internal Server Error", "Under maintenance | Daily News"])
def test_an_error_page_is_known_by_its_title(title):
    with pytest.raises(Refused, match="error"):
        read_article(article(title, "The team has been told and is on the case."), URL)


@pytest.mark.parametrize("title", ["500 jobs go at mill", "Mill shuts | 404 Media"])
def test_a_figure_in_a_title_is_no_error(title):
    assert read_article(article(title, "The mill closed on Monday."), URL).title


def test_a_blocked_video_does_not_hide_its_article():
    story = "The Eastbrook council doubled bus fares on Monday, after a debate of six hours."
    page = article("Fares", story, "This video is not available in your region.", f"{story} Again.")
    assert "region" not in read_article(page, URL).text
