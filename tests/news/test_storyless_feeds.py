from demo.commands import crawl_command, run
from demo.server import Reply


def site(request):
    if request.path == "/feed":
        return Reply("<rss><channel><item><link>/a.png</link></item></channel></rss>", content_type="text/xml")
    return Reply(b"\x89PNG", content_type="image/png")


def test_a_feed_whose_entries_give_no_story_is_an_alarm_each_night(served, tmp_path):
    command = crawl_command("news", url=f"{served(site).url}/feed", state=tmp_path)
    assert [run(command).site["status"] for _ in range(2)] == ["empty", "empty"]
