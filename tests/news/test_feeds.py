import gzip
import json

import pytest

from webcrawl.inputs.unpacking import as_page
from webcrawl.news.feeds import links_in_feed, next_of_feed
from webcrawl.page import Page

URL = "http://a.example/n/r&d?m=1&reg=2&copy=3"
ESCAPED = URL.replace("&", "&amp;")
FORMS = {
    "rss": "<rss><channel><title>A&nbsp;& B</title><item><description>x<br></p>\x0b</description><link>{}</link><pubDate>Mon, 01 Jun 2026 10:00:00 GMT</pubDate></item></channel></rss>",
    "guid": "<rss><channel><item><guid>{}</guid><pubDate>2026-06-01</pubDate></item></channel></rss>",
    "rdf": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" xmlns:dc="http://purl.org/dc/elements/1.1/"><item><link>{}</link><dc:date>2026-06-01</dc:date></item></rdf:RDF>',
    "sitemap": '\n<?xml version="1.0"?><!DOCTYPE x [<!ENTITY a "b">]><!-- <c> --><urlset><x:y>&rsquo; a < b</x:y><url><loc><!-- d -->{}</loc><lastmod>2026-06-01</lastmod></url></urlset>',
}


def links(body, content_type="application/xml"):
    body, content_type = as_page(body if isinstance(body, bytes) else body.encode(), content_type)
    return links_in_feed(Page.decode(body, "http://a.example/feeds/all", content_type))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("address", [URL, ESCAPED, f"<![CDATA[{URL}]]>", f"<![CDATA[{ESCAPED}]]>"])
def test_an_address_survives_broken_xml(form, address):
    assert [(link.url, link.date[:10]) for link in links(FORMS[form].format(address))] == [(URL, "2026-06-01")]


def test_atom_with_a_base():
    entry = '<entry xml:base="n/"><title>R&D&rsquo;s</title><link rel="edit" href="e"/><link href="r&d?m=1&reg=2&amp;copy=3"/></entry>'
    (link,) = links(f'<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/">{entry}</feed>')
    assert (link.url, link.title) == (URL, "R&D’s")


def test_json_feed():
    feed = {"version": "https://jsonfeed.org/version/1.1", "items": [{"url": URL, "date_published": "2026-06-01"}, 7]}
    assert [(link.url, link.date) for link in links(json.dumps(feed), "application/feed+json")] == [(URL, "2026-06-01")]


def test_a_gzipped_sitemap_in_plain_text():
    found = links(gzip.compress(f"{URL}\r\n\r\n{URL}4\r\n".encode()), "application/octet-stream")
    assert [link.url for link in found] == [URL, f"{URL}4"]


def test_a_feed_in_gbk_that_is_sent_as_a_download():
    feed = f'<?xml version="1.0" encoding="gb2312"?><rss><channel><item><title>住宅</title><link>{URL}</link></item></channel></rss>'
    assert [link.title for link in links(feed.encode("gbk"), "application/octet-stream")] == ["住宅"]


@pytest.mark.parametrize("text", ["", "<html><p>feed</p></html>", f"{URL} is down", '{"items": []}'])
def test_other_pages_are_no_feeds(text):
    assert links(text) is None


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize(
    "warning", ["<br />\n<b>Warning</b>: Undefined index in <b>f.php</b><br />\n", "Deprecated: x\n"]
)
def test_a_warning_before_the_feed(form, warning):
    assert [link.url for link in links(warning + FORMS[form].format(URL), "text/html")] == [URL]


@pytest.mark.parametrize("around", ["<html><body><pre>{}</pre>", '["{}"]'])
def test_a_quoted_feed_is_none(around):
    assert links(around.format(FORMS["guid"].format(URL)), "text/html") is None


@pytest.mark.parametrize(
    "feed",
    [
        '<rss xmlns:a="http://www.w3.org/2005/Atom"><channel><a:link rel="next" href="?a=1&amp;p=2"/></channel></rss>',
        '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="prev-archive" href="/f?a=1&p=2"/></feed>',
        json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [], "next_url": "/f?a=1&p=2"}),
    ],
)
def test_the_next_page_of_a_feed(feed):
    assert next_of_feed(Page(feed, "http://a.example/f")).url == "http://a.example/f?a=1&p=2"
