import json

import pytest

from webcrawl.fetch import Fetch
from webcrawl.jsonlists import detail_fetch, infer_json_wrapper, reply_error
from webcrawl.page import Page
from webcrawl.paging import find_json_pager

ROWS = [{"id": 7, "name": "Plot A"}, {"id": 9, "name": "Plot B"}]
API = "http://land.example/api"


def listing_of(page):
    return infer_json_wrapper(page).apply(page)


def test_records_keep_their_text_and_nested_keys():
    text = 'cb({"tags":[{"a":1},{"a":2},{"a":3}],"d":{"rows":[{"no":"007","area":1.50,"place":{"town":"青禾"},"url":"/n/1"}]}});'
    (row,) = listing_of(Page(text, API)).rows
    assert row.fields == {"no": "007", "area": "1.50", "place.town": "青禾", "url": "/n/1"}
    assert row.link == "http://land.example/n/1"


@pytest.mark.parametrize(
    ("sent", "extra", "expected"),
    [
        (("?page=0&size=2", ""), {"totalPages": 2}, ("?page=1&size=2", "")),
        (("?page=2&size=2", ""), {"totalPages": 2}, None),
        (("?start=0&q=%B5%D8", ""), {"total": 5}, ("?start=2&q=%B5%D8", "")),
        (("?startrecord=1&endrecord=2", ""), {}, ("?startrecord=3&endrecord=4", "")),
        (("", "pageNo=1&kind=a"), {}, ("", "pageNo=2&kind=a")),
        (("", '{"page":{"current":"1","size":2},"x":1.0}'), {}, ("", '{"page":{"current":"2","size":2},"x":1.0}')),
        (("?page=1", ""), {"hasMore": False}, None),
        (("?page=1", ""), {"total": 2}, None),
        (("?page=1", ""), {"count": 2}, ("?page=2", "")),
        (("", ""), {"next": f"{API}?after=9"}, ("?after=9", "")),
        (("", ""), {"nextPageToken": "a/b"}, ("?pageToken=a%2Fb", "")),
        (("?starting_after=1", ""), {"has_more": True}, ("?starting_after=9", "")),
    ],
)
def test_the_next_request(sent, extra, expected):
    page = Page(json.dumps({"items": ROWS} | extra), API + sent[0], request=Fetch(API + sent[0], body=sent[1]))
    following = find_json_pager(page, listing_of(page)).next
    assert (following and (following.url.removeprefix(API), following.body)) == expected


@pytest.mark.parametrize(
    ("reply", "failed"),
    [
        ({"code": 500, "msg": "系统异常", "data": None}, True),
        ({"success": False, "data": []}, True),
        ({"error": {"message": "quota"}}, True),
        ({"status": "error"}, True),
        ({"code": 1, "data": []}, True),
        ({"msg": "系统繁忙", "data": None}, True),
        ({"code": 0, "data": []}, False),
        ({"code": 404, "msg": "暂无数据"}, False),
        ({"code": 20000, "data": ROWS}, False),
    ],
)
def test_an_error_inside_a_reply(reply, failed):
    assert bool(reply_error(Page(json.dumps(reply), request=Fetch(API, memo={"outcome": {"code": "0"}})))) == failed


def test_a_value_cannot_leave_its_place_in_a_detail_request():
    fetch = detail_fetch(Fetch(API + "/%7Bid%7D", "POST", '{"id":"{id}","n":{n}}'), {"id": '../a"&b', "n": "1}"})
    assert (fetch.url, json.loads(fetch.body)) == (API + "/..%2Fa%22%26b", {"id": '../a"&b', "n": "1}"})
