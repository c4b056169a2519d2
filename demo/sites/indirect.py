"""Lists whose notices do not stand on their own pages: they are in a frame, in an attachment, or inside JSON."""

import json
from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from io import BytesIO

from openpyxl import Workbook

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import Notice, framed
from demo.sites.plain import PlainSite

HEADER = ["宗地编号", "土地用途", "面积(平方米)", "起始价(万元)"]


def cells(notice: Notice) -> list[str]:
    return [notice.code, notice.use, str(notice.area), str(notice.price)]


def parcel_table(notice: Notice) -> str:
    rows = "".join(
        f"<tr><td>{label}：</td><td>{cell}</td></tr>" for label, cell in zip(HEADER, cells(notice), strict=True)
    )
    return f"<p>经市人民政府批准，现以挂牌方式出让下列地块。</p><table>{rows}</table>"


@dataclass
class FramedSite(PlainSite):
    """The list stands in a frameset, and each notice in an iframe beside an advert and a map."""

    start = "/list"

    def __call__(self, request: Request) -> Reply:
        if request.target == self.start:
            frames = '<frame name="menu" src="/menu.html"><frame name="main" src="/list?page=1">'
            return Reply(f'<html><head><title>公告</title></head><frameset cols="200,*">{frames}</frameset></html>')
        if request.path == "/text.jsp":
            return next((Reply(parcel_table(n)) for n in self.notices if n.code == request.query()["code"]), NOT_FOUND)
        return super().__call__(request)

    def detail(self, notice: Notice) -> Reply:
        frames = (
            f'<iframe src="/text.jsp?code={notice.code}" width="100%" height="800"></iframe>'
            '<iframe src="/ads/banner.html" width="728" height="90"></iframe>'
            f'<iframe src="/map.html?at={notice.code}" width="100%" height="500"></iframe>'
        )
        return Reply(framed(notice.title, f"<h1>{notice.title}</h1>{frames}"))


@dataclass
class AttachedSite(PlainSite):
    """The values are in a workbook, whose address has no file's ending."""

    def __call__(self, request: Request) -> Reply:
        if request.path == "/download":
            return next((self.file(n) for n in self.notices if str(n.number) == request.query()["id"]), NOT_FOUND)
        return super().__call__(request)

    def detail(self, notice: Notice) -> Reply:
        link = f'<p>地块情况详见附件。</p><p>附件：<a href="/download?id={notice.number}">出让地块一览表</a></p>'
        return Reply(framed(notice.title, f"<h1>{notice.title}</h1>{link}"))

    def file(self, notice: Notice) -> Reply:
        book, saved = Workbook(), BytesIO()
        for row in (HEADER, cells(notice)):
            book.worksheets[0].append(row)
        book.save(saved)
        return Reply(saved.getvalue(), content_type="application/octet-stream")


def in_base64(html: str) -> str:
    return b64encode(html.encode()).decode()


@dataclass
class JsonNoticeSite(PlainSite):
    """Each row's link gives JSON, with the notice's HTML in one of its keys."""

    encode: Callable[[str], str] = escape

    def detail(self, notice: Notice) -> Reply:
        data = {"title": notice.title, "district": notice.district, "content": self.encode(parcel_table(notice))}
        return Reply(json.dumps({"code": 200, "data": data}), content_type="application/json")


INDIRECT = {"frames": FramedSite, "attachments": AttachedSite, "HTML in JSON": JsonNoticeSite}
