"""A made-up land exchange whose parcels are offered, corrected, suspended and sold, a notice at a time."""

from typing import NamedTuple

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import framed

HEADER = ["宗地编号", "城市", "坐落", "面积(公顷)", "起始价(万元)", "成交价(万元)", "竞得人", "公告日期", "状态"]


class Notice(NamedTuple):
    day: str
    title: str
    body: str


def _table(*rows: tuple[object, ...]) -> str:
    return f"<table>{''.join('<tr>' + ''.join(f'<td>{cell}</td>' for cell in row) + '</tr>' for row in rows)}</table>"


def _story(street: str, area: int) -> list[Notice]:
    offer = _table(
        ("地块编号", "土地位置", "出让面积(平方米)", "起始价(万元)"),
        ("2026-G01", f"{street}以东", area, 18290),
        ("2026-G02", f"{street}以西", area // 3, 1500),
    )
    result = _table(
        ("地块编号", "地块位置", "面积(公顷)", "成交价(万元)", "竞得人"),
        ("2026-G01", f"{street}东侧", f"{area / 10_000:.2f}", 20100, "青禾置业有限公司"),
    )
    return [
        Notice("2026-05-06", "国有建设用地使用权挂牌出让公告", f"{offer}<p>按照价高者得原则确定竞得人。</p>"),
        Notice("2026-05-20", "关于2026-G01地块的更正公告", "<p>起始价由18290万元调整为17000万元，其他内容不变。</p>"),
        Notice("2026-05-27", "关于中止挂牌出让的公告", "<p>因规划调整，2026-G02地块现中止挂牌，恢复时间另行公告。</p>"),
        Notice("2026-06-08", "国有建设用地使用权成交公示", result),
    ]


class Exchange:
    """Every exchange numbers its parcels alike. `published` is how many of its notices are out."""

    def __init__(self, street: str = "滨江路", area: int = 42330) -> None:
        self.notices, self.published = _story(street, area), 1

    def __call__(self, request: Request) -> Reply:
        out = {f"/notice/{n}.html": notice for n, notice in enumerate(self.notices[: self.published])}
        if request.path == "/list":
            links = [(path, notice.title, notice.day) for path, notice in reversed(out.items())]
            links += [(f"/rules/{n}.html", f"网上交易须知（第{n}部分）", f"2026-01-0{n}") for n in (3, 2, 1)]
            rows = "".join('<li><a href="{}">{}</a><span>{}</span></li>'.format(*link) for link in links)
            return Reply(framed("交易信息", f"<ul>{rows}</ul>"))
        if notice := out.get(request.path):
            return Reply(framed(notice.title, f"<h1>{notice.title}</h1><p>发布时间：{notice.day}</p>{notice.body}"))
        is_rule = request.path.startswith("/rules/")
        return Reply(framed("须知", f"<p>请先办理数字证书，再登录系统。{request.path}</p>")) if is_rule else NOT_FOUND
