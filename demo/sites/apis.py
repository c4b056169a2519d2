"""Sample JSON lists, paged by number, by offset and by cursor."""

import json
from dataclasses import dataclass, field

from demo.server import Reply, Request
from demo.sites.notices import Notice, NoticeSite


def reply(data: object) -> Reply:
    return Reply(json.dumps(data, ensure_ascii=False), content_type="application/json")


@dataclass
class Api(NoticeSite):
    start = "/api/notices"

    failing_pages: set[int] = field(default_factory=set)

    def curl(self, base: str) -> str:
        """What a browser's "Copy as cURL" gives."""
        raise NotImplementedError

    def record(self, notice: Notice) -> dict[str, object]:
        return {"id": notice.number, "title": notice.title, "published": str(notice.day), "url": notice.path}


class ByNumber(Api):
    """As today's landchina: rows without links, and a second request for each one's detail."""

    def curl(self, base: str) -> str:
        headers = "-H 'Content-Type: application/json' \\\n  -H 'User-Agent: Mozilla/5.0'"
        return (
            f"""curl '{base}{self.start}' \\\n  {headers} \\\n  --data-raw '{{"pageNum":1,"pageSize":10}}'\n\n"""
            f"""curl '{base}/api/detail' \\\n  {headers} \\\n  --data-raw '{{"gyggGuid":"{{gyggGuid}}"}}'\n"""
        )

    def listing(self, request: Request) -> Reply | None:
        if request.path == "/api/detail":
            (n,) = (n for n in self.notices if n.code == json.loads(request.body)["gyggGuid"])
            return reply(
                {"code": 200, "data": {"gyggBt": n.title}, "relate": [{"zdBh": n.code, "mj": n.area, "qsj": n.price}]}
            )
        if request.path != self.start:
            return None
        page = json.loads(request.body)["pageNum"]
        if page in self.failing_pages:
            return reply({"code": 500, "msg": "系统异常", "data": None})
        rows = [
            {"gyggGuid": n.code, "gyggBt": n.title, "xzqFullName": n.district, "fbSj": f"{n.day}T09:00:00"}
            for n in self.notices_on(page)
        ]
        data = {"total": len(self.notices), "pageNum": page, "pages": self.pages, "hasNextPage": page < self.pages}
        return reply({"code": 200, "msg": "操作成功", "data": data | {"list": rows}})


class ByOffset(Api):
    """It states no total, so only an empty reply ends it."""

    def curl(self, base: str) -> str:
        return f'curl ^"{base}{self.start}?offset=0^&limit=10^" ^\n  -H ^"Accept: application/json^"'

    def listing(self, request: Request) -> Reply | None:
        offset = int(request.query().get("offset", 0))
        return (
            reply([self.record(n) for n in self.notices[offset : offset + 10]]) if request.path == self.start else None
        )


class ByCursor(Api):
    def curl(self, base: str) -> str:
        return f"curl '{base}{self.start}?limit=10' --compressed"

    def listing(self, request: Request) -> Reply | None:
        page = int(request.query().get("cursor", "c1")[1:])
        cursor = f"c{page + 1}" if page < self.pages else None
        data = {"items": [self.record(n) for n in self.notices_on(page)], "meta": {"next_cursor": cursor}}
        return reply(data) if request.path == self.start else None


APIS: dict[str, type[Api]] = {"landchina": ByNumber, "offset": ByOffset, "cursor": ByCursor}
