"""Sample sites whose rows have no link, and open their notices by a script."""

from dataclasses import dataclass
from functools import partial

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import Notice, NoticeSite, framed

_FILE = """
var site = {root: '/notice'};
function address(id) { return `${site.root}/${encodeURIComponent(id)}.html`; }
function show(id, kind) {
  if (kind == 'outside') window.open('https://example.org/' + id); else window.open(address(id));
}
function turn(n) { location.href = '/list?page=' + n; }
"""
_FORM = """<form name="opener" method="post" action="/view"><input type="hidden" name="id"></form>
<script>function show(id) { document.opener.id.value = id; document.opener.submit(); }</script>"""
# For each way: the attributes of a row, those of its title, and the page's scripts.
_WAYS = {
    "function": (
        "",
        """href="javascript:;" onclick="openDetail('{}')" """,
        "<script>function openDetail(id) { window.open('/notice/' + id + '.html'); }</script>",
    ),
    "file": ("", """href="javascript:show({}, 'own')" """, '<script src="/js/site.js"></script>'),
    "form": ('onclick="show({})"', "", _FORM),
    "bound": (
        'data-number="{}"',
        "",
        """<script>document.querySelectorAll('#list li').forEach(row => {
          row.onclick = () => { location.href = '/notice/' + row.dataset.number + '.html'; };
        });</script>""",
    ),
    # Only a browser can tell what this one does.
    "packed": (
        "",
        'href="javascript:;" onclick="show({})"',
        "<script>function show(id) { window.open(atob('L25vdGljZS8=') + id + '.html'); }</script>",
    ),
}


@dataclass
class HandlerSite(NoticeSite):
    start = "/list"

    way: str = "function"
    script_file: str = _FILE

    def listing(self, request: Request) -> Reply | None:
        if request.path == "/js/site.js":
            return Reply(self.script_file, content_type="text/javascript")
        if request.path == "/view" and request.method == "POST":
            found = (self.detail(one) for one in self.notices if str(one.number) == request.form()["id"])
            return next(found, NOT_FOUND)
        return self._page(int(request.query().get("page", 1))) if request.path == self.start else None

    def _page(self, page: int) -> Reply:
        rows = "".join(map(self._row, self.notices_on(page)))
        target = f"javascript:turn({page + 1})" if self.way == "file" else f"/list?page={page + 1}"
        following = f'<a href="{target}">下一页</a>' if page < self.pages else "<span>下一页</span>"
        return Reply(
            framed("公告", f'<ul id="list">{rows}</ul><div class="pager">{following}</div>{_WAYS[self.way][2]}')
        )

    def _row(self, notice: Notice) -> str:
        on_row, on_title = (attributes.format(notice.number) for attributes in _WAYS[self.way][:2])
        return f"<li {on_row}><a {on_title}>{notice.title}</a><span>{notice.day}</span></li>"


HANDLERS = {way: partial(HandlerSite, way=way) for way in _WAYS}
