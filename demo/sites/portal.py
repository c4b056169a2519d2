"""A portal made with Vue, its router and Element Plus. Its list and its notices come as JSON, by POST."""

import json
import subprocess
import uuid
from dataclasses import dataclass
from pathlib import Path
from shutil import which

from filelock import FileLock

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.apis import reply
from demo.sites.notices import Notice, NoticeSite

_PACKAGES = Path(__file__).parent.parent / "node_modules"
_LIBRARIES = {
    "/vue.js": "vue/dist/vue.global.prod.js",
    "/router.js": "vue-router/dist/vue-router.global.prod.js",
    "/element.js": "element-plus/dist/index.full.min.js",
}
_APP = """
const post = async (path, data) => (await (await fetch(path, {
  method: "POST", headers: {"Content-Type": "application/json"}, body: JSON.stringify(data)})).json()).data;
const Notice = {
  props: ["id"], data: () => ({notice: null}),
  async created() { this.notice = await post(site.detail, {gdGuid: this.id}); },
  template: `<div v-if="notice"><h1>{{notice.xmMc}}</h1><p>{{notice.text}}</p></div>`,
};
const List = {
  components: {Notice}, data: () => ({rows: [], total: 0, chosen: null}),
  created() { this.turn(1); },
  methods: {
    async turn(pageNum) { ({list: this.rows, total: this.total} = await post("/api/list", {pageNum, pageSize: 10})); },
    show(row) {
      const to = {path: "/landSupplyDetail", query: {id: row.gdGuid, type: "供地结果"}};
      if (site.way === "route") this.$router.push(to);
      else this.chosen = row.gdGuid;
    },
  },
  template: `<h1>供地结果</h1><el-table :data="rows" @row-click="show">
      <el-table-column prop="xmMc" label="项目名称" /><el-table-column prop="xzqFullName" label="行政区" />
      <el-table-column prop="qdRq" label="签订日期" /></el-table>
    <el-pagination layout="prev, pager, next" :total="total" @current-change="turn" />
    <el-dialog v-if="chosen" model-value><notice :id="chosen" /></el-dialog>`,
};
const routes = [{path: "/", component: List}, {path: "/landSupplyDetail", component: Notice, props: (to) => to.query}];
const router = VueRouter.createRouter({history: VueRouter.createWebHashHistory(), routes});
Vue.createApp({template: "<router-view />"}).use(router).use(ElementPlus).mount("#app");
"""


def install_libraries() -> None:
    """With npm, unless they are there."""
    _PACKAGES.mkdir(exist_ok=True)
    with FileLock(_PACKAGES / ".lock"):
        if not all((_PACKAGES / path).exists() for path in _LIBRARIES.values()):
            options = ["--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"]
            subprocess.run([which("npm") or "npm", "install", *options], cwd=_PACKAGES.parent, check=True)


def guid_of(notice: Notice) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, notice.code))


@dataclass
class Portal(NoticeSite):
    """A row opens its notice in one of two `way`s: by a `route`, or in a `dialog`."""

    start = "/"

    way: str = "route"
    detail_path: str = "/api/detail"

    def listing(self, request: Request) -> Reply | None:
        if request.path in _LIBRARIES:
            return Reply((_PACKAGES / _LIBRARIES[request.path]).read_bytes(), content_type="text/javascript")
        if request.path == "/api/list":
            shown = self.notices_on(json.loads(request.body)["pageNum"])
            return reply({"code": 200, "data": {"total": len(self.notices), "list": list(map(_record, shown))}})
        if request.path == self.detail_path:
            wanted = (one for one in self.notices if guid_of(one) == json.loads(request.body)["gdGuid"])
            return next((reply({"code": 200, "data": _whole_record(one)}) for one in wanted), NOT_FOUND)
        return Reply(self._shell()) if request.path == self.start else None

    def _shell(self) -> str:
        libraries = "".join(f'<script src="{path}"></script>' for path in _LIBRARIES)
        site = json.dumps({"way": self.way, "detail": self.detail_path})
        return f'<title>土地市场网</title><div id="app"></div>{libraries}<script>const site = {site};{_APP}</script>'


def _record(notice: Notice) -> dict[str, object]:
    return {"gdGuid": guid_of(notice), "xmMc": notice.title, "xzqFullName": notice.district, "qdRq": str(notice.day)}


def _whole_record(notice: Notice) -> dict[str, object]:
    text = f"宗地{notice.code}位于{notice.district}，用途为{notice.use}，面积{notice.area}平方米，成交价{notice.price}万元。"
    return _record(notice) | {"text": text}
