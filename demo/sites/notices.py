"""Made-up land notices, and the base of every sample site that lists them."""

import random
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from datetime import date, timedelta
from typing import ClassVar

from demo.server import NOT_FOUND, Reply, Request

DISTRICTS = ["青禾区", "临川县", "白鹭区", "云岭县", "东港新区", "南浦区"]
STREETS = ["滨江路", "望湖街", "迎宾大道", "科创一路", "梧桐巷", "站前路", "环城北路"]
USES = ["住宅用地", "商服用地", "工业用地", "仓储用地", "科教用地"]


@dataclass
class Notice:
    number: int
    code: str
    title: str
    district: str
    use: str
    area: int  # square metres
    price: int  # ten thousands of yuan
    day: date

    @property
    def path(self) -> str:
        return f"/notice/{self.number}.html"


def make_notice(number: int, day: date) -> Notice:
    """The same notice for the same number and day."""
    pick = random.Random(number)
    district, use = pick.choice(DISTRICTS), pick.choice(USES)
    title = f"{district}{pick.choice(STREETS)}{number}号{use}使用权挂牌出让公告"
    area, price = pick.randrange(2_000, 90_000), pick.randrange(200, 60_000)
    return Notice(number, f"TD{day.year}-{number:04}", title, district, use, area, price, day)


def make_notices(count: int, newest: date = date(2026, 6, 30)) -> list[Notice]:
    """Notices numbered from `count` down to 1, two a day."""
    return [make_notice(count - age, newest - timedelta(days=age // 2)) for age in range(count)]


def framed(title: str, content: str, head: str = "") -> str:
    """A whole page: the content inside the menu, sidebar and footer that a crawler must leave alone."""
    sections = ["首页", "机构概况", "新闻动态", "政务公开", "办事服务", "互动交流", "专题专栏"]
    menu = "".join(f'<li><a href="/menu/{n}.html">{name}</a></li>' for n, name in enumerate(sections))
    guides = ["不动产登记办事指南", "建设用地审批流程", "竞买人须知", "常见问题解答"]
    side = "".join(f'<li><a href="/menu/guide{n}.html">{name}</a></li>' for n, name in enumerate(guides))
    return (
        f"<!DOCTYPE html><html><head><title>{title} - 示例市自然资源局</title>{head}</head><body>"
        f'<div class="header"><ul class="nav">{menu}</ul></div><div class="main">{content}</div>'
        f'<div class="side"><h3>办事指南</h3><ul>{side}</ul></div>'
        '<div class="footer">主办：示例市自然资源局 <a href="/menu/map.html">网站地图</a></div></body></html>'
    )


def notice_page(notice: Notice) -> str:
    """A detail page with the usual table: two labels and values a row."""
    pairs = [
        ("宗地编号", notice.code, "行政区", notice.district),
        ("土地用途", notice.use, "面积(平方米)", notice.area),
        ("起始价(万元)", notice.price, "发布日期", notice.day),
    ]
    rows = "".join(f"<tr><td>{a}：</td><td>{b}</td><td>{c}：</td><td>{d}</td></tr>" for a, b, c, d in pairs)
    lead = "经市人民政府批准，现以挂牌方式出让下列地块的国有建设用地使用权。"
    files = f'<p>附件：<a href="/files/{notice.number}.pdf">出让须知.pdf</a></p>'
    return framed(notice.title, f"<h1>{notice.title}</h1><p>{lead}</p><table>{rows}</table>{files}")


@dataclass
class NoticeSite(ABC):
    """A site that lists `notices`, newest first. They may be changed while it is served."""

    start: ClassVar[str]  # the path of the list's first page

    notices: list[Notice] = field(default_factory=lambda: make_notices(47))
    per_page: int = 10

    @property
    def pages(self) -> int:
        return max(1, -(-len(self.notices) // self.per_page))

    def notices_on(self, page: int) -> list[Notice]:
        return self.notices[(page - 1) * self.per_page : page * self.per_page]

    def __call__(self, request: Request) -> Reply:
        if request.path.startswith("/notice/"):
            return next((self.detail(notice) for notice in self.notices if notice.path == request.path), NOT_FOUND)
        return self.listing(request) or NOT_FOUND

    def detail(self, notice: Notice) -> Reply:
        return Reply(notice_page(notice))

    @abstractmethod
    def listing(self, request: Request) -> Reply | None:
        """The page of the list that the request asks for, or None if it asks for something else."""
