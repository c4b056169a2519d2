"""A made-up news site with sections, a feed, sitemaps, stories of several pages and stories under two URLs."""

import gzip
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import format_datetime

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import DISTRICTS

SUBJECTS = ["口袋公园", "云岭隧道", "共享菜园", "夜间公交", "屋顶光伏", "海绵街区", "社区食堂"]
SECTIONS = {"city": "城市", "land": "土地"}
PER_PAGE = 4


@dataclass
class Story:
    number: int

    def __post_init__(self) -> None:
        self.subject, self.district = SUBJECTS[self.number % 7], DISTRICTS[self.number % 6]
        self.title = f"{self.subject}在{self.district}开工 第{self.number}批工程年底完成"
        self.when = datetime(2026, 6, 1, 9, 30) + timedelta(days=self.number)
        self.section = list(SECTIONS)[self.number % 2]
        self.path = f"/{self.section}/{20000 + self.number}.html"
        self.pages = 3 if self.number % 5 == 0 else 1

    def paragraphs(self, page: int) -> list[str]:
        forms = (
            "记者从有关部门获悉，{}项目第{}期已经完成前期勘察，施工单位将在本周内陆续进场，预计不会影响周边交通。",
            "不少居民表示，期待{}早日建成。按照第{}号方案，建设期间将每月公布一次进度，并设立热线接受各方意见。",
            "专家认为，推广{}需要长期投入，第{}轮试点的经验说明，后期养护比前期建设更加考验管理者的耐心。",
        )
        return [form.format(self.subject, f"{self.number}-{page}") for form in forms]


class NewsSite:
    def __init__(self, count: int = 20) -> None:
        self.stories = [Story(number) for number in range(count, 0, -1)]

    def __call__(self, request: Request) -> Reply:
        path, base = request.path, f"http://{request.headers.get('host')}"
        if path.endswith((".xml", ".gz")):
            return self._xml(path, base)
        if path == "/":
            return _framed("首页", _teasers(self.stories[:3], "?from=front"))
        if path == "/about.html":
            return _framed(
                "关于我们",
                "<h1>关于我们</h1>" + "<p>示例新闻网是一家虚构的地方新闻网站，报道城市建设和土地市场。</p>" * 6,
            )
        if (section := path.strip("/")) in SECTIONS:
            own, page = [s for s in self.stories if s.section == section], int(request.query().get("page", 1))
            pager = f'<a href="?page={page + 1}">下一页</a>' if page * PER_PAGE < len(own) else ""
            return _framed(SECTIONS[section], _teasers(own[(page - 1) * PER_PAGE : page * PER_PAGE]) + pager)
        name, _, page_name = path.removesuffix(".html").partition("_")
        story = next((story for story in self.stories if story.path == f"{name}.html"), None)
        return self._story(story, int(page_name or 1)) if story else NOT_FOUND

    def _story(self, story: Story, page: int) -> Reply:
        body = "".join(f"<p>{text}</p>" for text in story.paragraphs(page))
        pager = f'<div><a href="{story.path[:-5]}_{page + 1}.html">下一页</a></div>' if page < story.pages else ""
        pager += f'<div><a href="{story.path}">首页</a></div>' if page > 1 else ""
        related = "".join(f'<li><a href="{s.path}">{s.title}</a></li>' for s in self.stories[-2:])
        return _framed(
            story.title,
            f'<h1>{story.title}</h1><p class="info">{story.when:%Y年%m月%d日 %H:%M} 来源：示例新闻网</p>'
            f'<div class="text">{body}<p>（责任编辑：小林）</p></div>{pager}<div><h3>相关阅读</h3><ul>{related}</ul></div>',
        )

    def _xml(self, path: str, base: str) -> Reply:
        stories = self.stories[::-1]
        if path == "/rss.xml":
            items = (
                f"<item><link>{base}{s.path}</link><pubDate>{format_datetime(s.when)}</pubDate></item>" for s in stories
            )
            return Reply(
                f'<?xml version="1.0"?><rss><channel>{"".join(items)}</channel></rss>',
                content_type="application/rss+xml",
            )
        if path == "/atom.xml":
            items = (f'<entry><link href="{s.path}"/><updated>{s.when.isoformat()}Z</updated></entry>' for s in stories)
            return Reply(
                f'<feed xmlns="http://www.w3.org/2005/Atom">{"".join(items)}</feed>',
                content_type="application/atom+xml",
            )
        if path == "/sitemap.xml":
            return Reply(
                f"<sitemapindex><sitemap><loc>{base}/all.xml.gz</loc></sitemap></sitemapindex>", content_type="text/xml"
            )
        urls = "".join(f"<url><loc>{base}{s.path}</loc><lastmod>{s.when.date()}</lastmod></url>" for s in stories)
        others = f"<url><loc>{base}/about.html</loc></url><url><loc>{base}/city/</loc></url>"
        return Reply(gzip.compress(f"<urlset>{urls}{others}</urlset>".encode()), content_type="application/gzip")


def _teasers(stories: list[Story], query: str = "") -> str:
    return "".join(
        f'<div class="item"><h2><a href="{s.path}{query}">{s.title}</a></h2><p>{s.paragraphs(1)[0]}</p><i>{s.when.date()}</i></div>'
        for s in stories
    )


def _framed(title: str, content: str) -> Reply:
    menu = "".join(f'<a href="/{name}/">{label}</a>' for name, label in SECTIONS.items())
    foot = '<footer><a href="/about.html">关于我们</a> 版权所有 © 2019 示例新闻网</footer>'
    return Reply(
        f"<html><head><title>{title}_示例新闻网</title></head><body><nav>{menu}</nav><main>{content}</main>{foot}</body></html>"
    )
