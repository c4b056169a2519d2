"""A sample site for each kind of pager, each with rows in markup of its own."""

import json
from dataclasses import dataclass
from typing import ClassVar

from demo.server import Reply, Request
from demo.sites.notices import Notice, NoticeSite, framed
from demo.sites.plain import PlainSite


def items(notices: list[Notice], attributes: str = "") -> str:
    return "".join(f'<li{attributes}><span>{n.day}</span><a href="{n.path}">{n.title}</a></li>' for n in notices)


def table(notices: list[Notice], first_number: int) -> str:
    """Striped rows under a header of `td`, with long titles cut."""
    names = ("序号", "行政区", "公告标题", "面积(平方米)", "发布日期")
    rows = "".join(
        f'<tr class="{"gridAlternatingItem" if place % 2 else "gridItem"}"><td>{first_number + place}.</td>'
        f'<td>{n.district}</td><td><a href="{n.path}"><span title="{n.title}">{n.title[:14]}...</span></a></td>'
        f"<td>{n.area}</td><td>{n.day:%Y/%m/%d}</td></tr>"
        for place, n in enumerate(notices)
    )
    return f'<table id="grid"><tr class="head">{"".join(f"<td>{name}</td>" for name in names)}</tr>{rows}</table>'


@dataclass
class Numbered(NoticeSite):
    """The base of the sites whose pages are files. `address` is the path of a page."""

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"{self.start}page/{page}/"

    def listing(self, request: Request) -> Reply | None:
        page = next((n for n in range(1, self.pages + 1) if self.address(n) == request.target), None)
        return None if page is None else Reply(framed("出让公告", self.rows(page) + self.pager(page)))

    def rows(self, page: int) -> str:
        return f'<ul class="list">{items(self.notices_on(page))}</ul>'

    def pager(self, page: int) -> str:
        raise NotImplementedError


class German(Numbered):
    """Cards with an advert among them."""

    start = "/ausschreibungen/"

    def rows(self, page: int) -> str:
        cards = [
            f'<div class="card"><h3><a href="{n.path}">{n.title}</a></h3><time>{n.day:%d.%m.%Y}</time>'
            f'<p>Fläche: {n.area} m²</p><a href="{n.path}">Weiterlesen</a></div>'
            for n in self.notices_on(page)
        ]
        cards.insert(1, '<div class="card sponsored"><h3><a href="/menu/ad">Jetzt Baugeld vergleichen</a></h3></div>')
        return f"<section>{''.join(cards)}</section>"

    def pager(self, page: int) -> str:
        return f'<p><a href="{self.address(page + 1)}">Nächste Seite »</a></p>' if page < self.pages else ""


class Window(Numbered):
    """Numbers only, three at a time, under rows that span two siblings."""

    start = "/tenders/"

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"{self.start}?from={(page - 1) * self.per_page}"

    def rows(self, page: int) -> str:
        rows = (f'<dt><a href="{n.path}">{n.title}</a></dt><dd>{n.day:%B %d, %Y}</dd>' for n in self.notices_on(page))
        return f"<dl>{''.join(rows)}</dl>"

    def pager(self, page: int) -> str:
        first = (page - 1) // 3 * 3 + 1
        labels = {first - 1: "…", first: first, first + 1: first + 1, first + 2: first + 2, first + 3: "…"}
        shown = ((n, label) for n, label in labels.items() if 1 <= n <= self.pages)
        links = (f"<b>{n}</b>" if n == page else f'<a href="{self.address(n)}">{label}</a>' for n, label in shown)
        return f"<div>{' '.join(links)}</div>"


class CountingDown(Numbered):
    """The newest page has the highest number."""

    start = "/archive/"

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"{self.start}{self.pages - page + 1}"

    def pager(self, page: int) -> str:
        labels = ((n, self.pages - n + 1) for n in range(1, self.pages + 1))
        links = (
            f"<em>{label}</em>" if n == page else f'<a href="{self.address(n)}">{label}</a>' for n, label in labels
        )
        return f'<div class="pages">{"".join(links)}</div>'


class Vsb(Numbered):
    """File names count down, and inner pages hide their rows, some of which the next page has too."""

    start = "/tzgg.htm"

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"/tzgg/{self.pages - page + 1}.htm"

    def rows(self, page: int) -> str:
        if page == 1:
            return super().rows(page)
        notices = self.notices[(page - 1) * self.per_page - 4 : page * self.per_page]
        return '<ul class="list">' + items(notices, ' style="display:none"') + "</ul>"

    def pager(self, page: int) -> str:
        back = f'<a href="{self.address(page - 1)}">上页</a>' if page > 1 else "<span>上页</span>"
        onward = f'<a href="{self.address(page + 1)}">下页</a>' if page < self.pages else "<span>下页</span>"
        return f"<div>共{len(self.notices)}条 {page}/{self.pages} {back} {onward}</div>"


class Trs(Numbered):
    start = "/gsgg/"

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"{self.start}index_{page - 1}.html"

    def pager(self, page: int) -> str:
        return f'<script>createPageHTML({self.pages}, {page - 1}, "index", "html");</script>'


class TrsVariables(Trs):
    def pager(self, page: int) -> str:
        return (
            f"<script>var currentPage = {page - 1}; var nextPage = currentPage + 1; var countPage = {self.pages};"
            """document.write("<a href='index" + "_" + nextPage + "." + "html'>下一页</a>");</script>"""
        )


class TrsNamesake(Numbered):
    start = "/c100/list.shtml"

    def address(self, page: int) -> str:
        return self.start if page == 1 else f"/c100/list_{page}.shtml"

    def pager(self, page: int) -> str:
        return f"<script>createPageHTML('page_div',{self.pages},{page},'list','shtml',{len(self.notices)});</script>"


class Epoint(Numbered):
    start = "/jyxx/003001/about.html"

    def address(self, page: int) -> str:
        if page > 100:
            return f"/jyxx/003001/?categoryNum=003001&pageIndex={page}"
        return self.start if page == 1 else f"/jyxx/003001/{page}.html"

    def pager(self, page: int) -> str:
        return (
            f'<div id="pager"></div><script>$("#pager").pagination({{pageSize: {self.per_page}, '
            f"total: {len(self.notices)}}}).on('pageClicked', (e, d) => go(d.pageIndex + '.html'));</script>"
        )


class Endless(PlainSite):
    """Every page has a next link and a clock; past the end, the last page is served again."""

    served = 0

    def listing(self, request: Request) -> Reply | None:
        page = int(request.query().get("page", 1))
        self.served += 1
        rows = self.rows(self.notices_on(min(page, self.pages)), 1)
        pager = f'<a href="{self.start}?page={page + 1}">Next</a> <p>Visitors: {self.served}</p>'
        return Reply(framed("Notices", rows + pager)) if request.path == self.start else None


@dataclass
class Postback(NoticeSite):
    """ASP.NET, whose form state is good only until `day` changes."""

    start = "/MoreInfo.aspx"
    encoding: ClassVar[str] = "utf-8"
    page_field: ClassVar[str] = "__EVENTARGUMENT"

    day: int = 0

    def listing(self, request: Request) -> Reply | None:
        if request.path != self.start.partition("?")[0]:
            return None
        form = request.form(self.encoding)
        if request.method == "POST" and (form.get("__VIEWSTATE"), form.get("region")) != (f"day{self.day}", "全市"):
            return Reply("Validation of viewstate MAC failed", 500)
        page = int(form.get(self.page_field, 1))
        hidden = {"__VIEWSTATE": f"day{self.day}", "region": "全市", self.page_field: ""}
        fields = "".join(
            f'<input type="hidden" name="{name}" id="{name}" value="{value}">' for name, value in hidden.items()
        )
        rows = table(self.notices_on(page), (page - 1) * self.per_page + 1)
        html = framed("供地结果", f'<form method="post" action="{self.start}">{fields}{rows}{self.pager(page)}</form>')
        return Reply(html.encode(self.encoding), content_type=f"text/html; charset={self.encoding}")

    def pager(self, page: int) -> str:
        link = f"href=\"javascript:__doPostBack('List$Pager','{page + 1}')\"" if page < self.pages else "disabled"
        return f'<div><a {link}><img src="/images/page/nextn.gif" alt="下一页"></a></div>'


class Landchina(Postback):
    """A function in another file fills a field and submits the form, in GBK."""

    start = "/default.aspx?tabid=263"
    encoding = "gbk"
    page_field = "TAB_QuerySubmitPagerData"

    def pager(self, page: int) -> str:
        click = f"onclick=\"QueryAction.GoPage('TAB',{page + 1})\"" if page < self.pages else 'disabled="disabled"'
        return (
            f'<div class="pager">共{self.pages}页 当前只显示200页 共{len(self.notices)}条记录 <a {click}>下页</a></div>'
        )


class ScriptedForm(Postback):
    """The function is in the page, and the last page's link leads to the last page."""

    start = "/query.do"
    page_field = "wanted"

    def pager(self, page: int) -> str:
        script = "function turn(n) { document.getElementById('wanted').value = n; document.forms[0].submit(); }"
        return f'<script>{script}</script><a href="javascript:turn({min(page + 1, self.pages)})">下一页</a>'


class Hanweb(NoticeSite):
    """The first records lie in the page as XML; the others come three pages at a time."""

    start = "/col/col12/index.html"

    def listing(self, request: Request) -> Reply | None:
        if request.path == "/module/web/jpage/dataproxy.jsp" and request.form().get("unitid") == "77":
            first, last = (int(request.query()[name]) for name in ("startrecord", "endrecord"))
            return Reply(self._store(self.notices[first - 1 : last]), content_type="text/xml; charset=utf-8")
        script = (
            "var param_77 = {col:1,webid:3,path:'/',columnid:12,sourceContentType:1,unitid:'77',webname:'示例局',"
            f"permissiontype:0}}; $('#77').jpage({{proxyUrl:'/module/web/jpage/dataproxy.jsp', perPage:{self.per_page},"
            f"groupSize:3, totalRecord:{len(self.notices)}, ajaxParam:param_77}});"
        )
        store = self._store(self.notices[: 3 * self.per_page])
        content = f'<div id="77"><script type="text/xml">{store}</script></div><script>{script}</script>'
        return Reply(framed("通知公告", content)) if request.path == self.start else None

    def _store(self, notices: list[Notice]) -> str:
        records = "".join(f"<record><![CDATA[{items([notice])}]]></record>" for notice in notices)
        return f"<datastore><totalrecord>{len(self.notices)}</totalrecord><recordset>{records}</recordset></datastore>"


class Jpaas(NoticeSite):
    """The page has no rows; they come as markup in JSON."""

    start = "/zwgk/index.html"
    unit = "/api-gateway/jpaas-publish-server/front/page/build/unit"

    def listing(self, request: Request) -> Reply | None:
        if request.path == self.unit and request.query().get("tagId") == "列表":
            page = json.loads(request.query().get("paramJson", "{}")).get("pageNo", 1)
            pager = f"{{'count':'{len(self.notices)}','rows':'{self.per_page}','pageNo':'{page}'}}"
            html = f'<ul>{items(self.notices_on(page))}</ul><div class="pagination" queryData="{pager}"></div>'
            return Reply(json.dumps({"success": True, "data": {"html": html}}), content_type="application/json")
        query = (
            "{'parseType':'bulidstatic','webId':'w1','tplSetId':'t1','pageType':'column','tagId':'列表','pageId':'p1'}"
        )
        script = f'<script src="/unitbuild.js" url="{self.unit}" queryData="{query}"></script>'
        return Reply(framed("政务公开", script)) if request.path == self.start else None


PAGERS: dict[str, type[NoticeSite]] = {
    "next link": PlainSite,
    "german": German,
    "window of numbers": Window,
    "counting down": CountingDown,
    "endless next": Endless,
    "postback": Postback,
    "landchina": Landchina,
    "scripted form": ScriptedForm,
    "trs": Trs,
    "trs variables": TrsVariables,
    "trs namesake": TrsNamesake,
    "hanweb": Hanweb,
    "jpaas": Jpaas,
    "epoint": Epoint,
    "vsb": Vsb,
}
