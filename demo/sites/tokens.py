"""An API that is asked with a token in its URLs."""

import gzip
import json
from urllib.parse import quote

from demo.server import Reply, Request

TOKEN = "Zq81hT0kenValue77/x+Lm="


def curl(url: str, token: str) -> str:
    return f"curl '{url}/list?page=1&access_token={quote(token, safe='')}'"


class TokenApi:
    """It wants its token on every request, and repeats it in its next links, its rows and its redirects."""

    def __init__(self, other: str = "") -> None:
        self.token, self.rows, self.other = TOKEN, 12, other

    def __call__(self, request: Request) -> Reply:
        query, own = request.query(), f"access_token={quote(self.token, safe='')}"
        if query.get("access_token") != self.token:
            return Reply("no", 404 if request.path == "/robots.txt" else 401)
        if request.path == "/go/3" and self.other:
            return Reply("", 302, headers={"Location": f"{self.other}/3?{own}"})
        if request.path.startswith("/go/"):
            return Reply("", 302, headers={"Location": f"/notice/{request.path[4:]}?{own}"})
        if request.path.startswith("/notice/"):
            return notice(request)
        page, base = int(query.get("page", 1)), f"http://{request.headers['host']}"
        numbers = range(self.rows, 0, -1)[(page - 1) * 5 : page * 5]
        rows = [{"id": n, "title": f"Sale of parcel number {n}", "url": f"{base}/go/{n}?{own}"} for n in numbers]
        following = f"{base}/list?page={page + 1}&{own}" if page * 5 < self.rows else None
        body = json.dumps({"rows": rows, "next": following, "echo": self.token}).replace("/", "\\/")
        return Reply(
            gzip.compress(body.encode()),
            200,
            "application/json",
            {"Content-Encoding": "gzip", "ETag": f'"{self.rows}"'},
        )


def notice(request: Request) -> Reply:
    number = request.path.rpartition("/")[2]
    return Reply(
        f"<h1>Sale of parcel number {number}</h1><p>{f'Parcel {number} is offered to the best bidder. ' * 9}</p>"
    )
