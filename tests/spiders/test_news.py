import pytest

from demo.commands import crawl_command, run
from demo.server import NOT_FOUND
from demo.sites.news import NewsSite, Story
from demo.sites.plain import Faulty


def titles(outcome):
    return [article["title"] for article in outcome.of("article")]


@pytest.mark.parametrize("start", ["/", "/land/", "/rss.xml", "/atom.xml", "/sitemap.xml"])
def test_each_story_once_whole_and_the_newest_first(start, served):
    site = NewsSite()
    outcome = run(crawl_command("news", url=served(site).url + start))
    stories = [story for story in site.stories if start != "/land/" or story.section == "land"]
    assert [(a["title"], a["published"], a["subject"], a["text"]) for a in outcome.of("article")] == [
        (
            s.title,
            s.when.isoformat(),
            s.subject,
            "\n".join(text for page in range(s.pages) for text in s.paragraphs(page + 1)),
        )
        for s in stories
    ]
    assert (outcome.exit, outcome.site["status"]) == (0, "ok")


@pytest.mark.parametrize("start", ["/", "/rss.xml"])
def test_since_bounds_it_and_a_night_writes_only_new_stories(start, nights):
    site = NewsSite(40)
    night = nights(site, start, "news")
    assert titles(night(0, since="2026-07-08")) == [story.title for story in site.stories[:4]]
    assert len(night.requests) < 18
    assert night(24, since="2026-07-08").of("article") == []
    site.stories.insert(0, Story(41))
    assert titles(night(48, since="2026-07-08")) == [site.stories[0].title]
    assert len(night(72).of("article")) == 36


def test_a_story_whose_last_page_is_gone_is_written_as_far_as_it_goes(served):
    url = served(Faulty(NewsSite(), lambda request: NOT_FOUND if "_3" in request.path else None)).url
    (article,) = run(crawl_command("news", url=url + Story(5).path)).of("article")
    assert (article["url"], article["text"].splitlines()) == (
        url + Story(5).path,
        Story(5).paragraphs(1) + Story(5).paragraphs(2),
    )


def test_a_start_on_a_later_page_gives_the_whole_story(served):
    url = served(NewsSite()).url
    (article,) = run(crawl_command("news", url=url + Story(5).path.replace(".html", "_2.html"))).of("article")
    assert (article["url"], len(article["text"].splitlines())) == (url + Story(5).path, 9)


def test_a_front_page_whose_sections_are_all_gone_raises_the_alarm(served):
    url = served(Faulty(NewsSite(), lambda request: NOT_FOUND if request.path in ("/city/", "/land/") else None)).url
    assert run(crawl_command("news", url=url)).site["status"] == "incomplete"
