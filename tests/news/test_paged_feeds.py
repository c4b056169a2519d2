from demo.commands import crawl_command, run
from demo.server import Reply

TEXT = "<p>The council met on day {0} and approved part {1} of the harbour plan, after a long debate on its cost.</p>"


def site(request):
    kind, _, number = request.path.strip("/").partition("/")
    if kind == "feed":
        onward = f'<link rel="next" href="/feed/{int(number) + 1}"/>' * (number != "3")
        entry = f'<entry><link href="/story/{number}"/></entry>'
        return Reply(f'<feed xmlns="http://www.w3.org/2005/Atom">{onward}{entry}</feed>', content_type="text/xml")
    text = "".join(TEXT.format(number, part) for part in range(6))
    return Reply(f"<html><article><h1>Harbour plan {number} wins approval</h1><time>2026-06-01</time>{text}</article>")


def test_a_feed_is_read_to_its_last_page(served):
    outcome = run(crawl_command("news", url=f"{served(site).url}/feed/1"))
    stories = sorted(item["url"][-1] for item in outcome.items if item["type"] == "article")
    assert (stories, outcome.site["status"]) == (["1", "2", "3"], "ok")
