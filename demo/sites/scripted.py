"""Sample sites that are empty until their scripts run."""

import json
from dataclasses import dataclass

from demo.server import Reply, Request
from demo.sites.apis import reply
from demo.sites.notices import Notice, NoticeSite, framed, notice_page

_SCRIPT = """
let page = 0, last = false, busy = false;
async function more() {
  if (last || busy) return;
  busy = true;
  const data = await (await fetch(`/api?page=${page + 1}&size=10`, {headers: {"X-Sign": "s" + (page + 1)}})).json();
  await new Promise((done) => setTimeout(done, 300));
  page += 1; last = page * 10 >= data.total; busy = false;
  const rows = data.list.map((n) => `<li style="height:90px"><img src="/a.png"><a href="${n.url}">${n.title}</a><span>${n.day}</span></li>`);
  const list = document.querySelector("#list");
  list.innerHTML = (way === "next" ? "" : list.innerHTML) + rows.join("");
  document.querySelector("button")?.toggleAttribute("disabled", last);
}
document.querySelector("button")?.addEventListener("click", more);
if (way === "scroll") addEventListener("scroll", more);
more();
"""
_CONTROLS = {
    "next": '<div class="el-pagination"><button class="btn-next"><i>›</i></button></div>',
    "more": "<button>加载更多</button>",
    "scroll": "",
}


@dataclass
class ScriptedSite(NoticeSite):
    """It is paged in one of three `way`s. If it is `signed`, only its own script can ask for the rows."""

    start = "/list"

    way: str = "next"
    signed: bool = True
    scripted_details: bool = False

    def listing(self, request: Request) -> Reply | None:
        if request.path == "/app.js":
            return Reply(_SCRIPT, content_type="text/javascript")
        if request.path == "/api":
            page = int(request.query()["page"])
            if self.signed and request.headers.get("x-sign") != f"s{page}":
                return Reply("{}", 400)
            return reply(
                {
                    "total": len(self.notices),
                    "list": [{"title": n.title, "day": str(n.day), "url": n.path} for n in self.notices_on(page)],
                }
            )
        scripts = f'<script>const way = "{self.way}"</script><script src="/app.js"></script>'
        return (
            Reply(framed("公告", f'<ul id="list"></ul>{_CONTROLS[self.way]}{scripts}'))
            if request.path == self.start
            else None
        )

    def detail(self, notice: Notice) -> Reply:
        drawn = f'<div id="app"></div><script>app.innerHTML = {json.dumps(notice_page(notice))}</script>'
        return Reply(drawn if self.scripted_details else notice_page(notice))
