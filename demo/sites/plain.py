"""The plainest list of notices, and ways in which a site can misbehave."""

from collections.abc import Callable
from dataclasses import dataclass, field

from demo.server import Reply, Request, Site
from demo.sites.notices import Notice, NoticeSite, framed


@dataclass
class PlainSite(NoticeSite):
    """Pages named by `?page=N`. `pinned` notices head every page."""

    start = "/list"

    pinned: list[Notice] = field(default_factory=list)

    def listing(self, request: Request) -> Reply | None:
        if request.path != self.start:
            return None
        page = int(request.query().get("page", 1))
        rows = self.rows([*self.pinned, *self.notices_on(page)], (page - 1) * self.per_page + 1)
        following = f'<a href="{self.start}?page={page + 1}">下一页</a>' if page < self.pages else ""
        return Reply(framed("土地出让公告", f'{rows}<div class="pager">{self.totals()} {following}</div>'))

    def rows(self, notices: list[Notice], first_number: int) -> str:
        rows = (f'<li><a href="{n.path}">{n.title}</a><span class="date">{n.day}</span></li>' for n in notices)
        return f'<ul class="notices">{"".join(rows)}</ul>'

    def totals(self) -> str:
        return ""


@dataclass
class Faulty:
    """A site in which `fault` may answer a request first."""

    site: Site
    fault: Callable[[Request], Reply | None] = lambda request: None

    def __call__(self, request: Request) -> Reply:
        return self.fault(request) or self.site(request)
