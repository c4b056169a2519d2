"""Made-up results of land sales, each site in a layout, with labels and units, of its own."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Any

from demo.server import NOT_FOUND, Reply, Request
from demo.sites.notices import DISTRICTS, STREETS, USES, framed

HEADER = ["宗地编号", "坐落", "用途", "面积(公顷)", "起始价(万元)", "成交价(万元)", "竞得人", "成交日期"]
FIRMS = [
    "青禾置业有限公司",
    "远帆房地产开发有限公司",
    "云岭物流集团",
    "临川精密制造有限公司",
    "白鹭城市建设投资有限公司",
]


@dataclass
class Parcel:
    code: str
    place: str
    use: str
    area: int  # square metres
    start: int  # ten thousands of yuan
    price: int
    buyer: str
    day: date

    @classmethod
    def make(cls, code: str) -> "Parcel":
        pick = random.Random(code)
        place = f"{pick.choice(DISTRICTS)}{pick.choice(STREETS)}{pick.choice(['以东', '北侧', '与规划路交叉口'])}"
        area, start = 20 * int(10 ** pick.uniform(1.7, 3.9)), 10 * int(10 ** pick.uniform(1, 3.6))
        price = start + pick.choice([0, 10, 50, start // 10 * 3])
        return cls(
            code,
            place,
            pick.choice(USES),
            area,
            start,
            price,
            pick.choice(FIRMS),
            date(2026, 6, 30) - timedelta(pick.randrange(170)),
        )

    @property
    def values(self) -> dict[str, Any]:
        """In the columns and units of HEADER."""
        cells = (self.place, self.use, self.area / 10_000, self.start, self.price, self.buyer, self.day.isoformat())
        return dict(zip((name.partition("(")[0] for name in HEADER[1:]), cells, strict=True))

    @property
    def written_day(self) -> str:
        return f"{self.day.year}年{self.day.month:02}月{self.day.day:02}日"


def _pairs(rows: list[tuple[object, ...]], cell: str = "<td>{}</td>") -> str:
    return f"<table>{''.join('<tr>' + ''.join(map(cell.format, row)) + '</tr>' for row in rows)}</table>"


def result(parcels: list[Parcel]) -> str:
    """Two labels and values a row, the unit in the label, and other cells that happen to have the same numbers."""
    (p,) = parcels
    return _pairs(
        [
            ("行政区:", p.place[:3], "宗地编号：", p.code),
            ("项目名称:", p.use[:2], "项目位置:", p.place),
            ("面积(公顷):", f"{p.area / 10_000:.6f}", "土地来源:", f"{p.area / 10_000:.6f}"),
            ("土地用途:", p.use, "供地方式:", "挂牌出让"),
            ("土地使用年限:", 50, "行业分类:", "其它"),
            ("土地级别:", "五级", "成交价格(万元):", f"{p.price:.4f}"),
            ("分期支付:", f"{p.price:.4f}", "土地使用权人:", p.buyer),
            ("约定交地时间:", f"{p.day + timedelta(60):%Y年%m月%d日}", "合同签订日期:", p.written_day),
        ],
        "<td><span>{}</span></td>",
    )


def announcement(parcels: list[Parcel]) -> str:
    """A table for each parcel, the unit in the value, and no sale yet."""
    tables = (
        _pairs(
            [
                ("宗地编号：", p.code, "宗地总面积：", f"{p.area}平方米", "宗地坐落：", p.place),
                ("出让年限：", "40年", "容积率：", "大于1并且小于或等于2.2", "建筑密度(%)：", "小于或等于30"),
                ("主要用途：",),
                (p.use,),
                ("投资强度：", "3750万元/公顷", "保证金：", f"{p.start // 5}万元", "估价报告备案号：", "3310819BA0042"),
                ("起始价：", f"{p.start}万元", "加价幅度：", "10万元", "挂牌截止时间：", f"{p.written_day}09时00分"),
            ]
        )
        for p in parcels
    )
    total = sum(p.area for p in parcels)
    return f"<p>经批准，现挂牌出让{len(parcels)}幅地块，总面积{total}平方米。</p>{''.join(tables)}<p>联系地址：市民中心3楼</p>"


def header_row(parcels: list[Parcel]) -> str:
    names = (
        "序号",
        "地块编号",
        "土地位置",
        "规划用途",
        "地块面积（亩）",
        "建筑面积（㎡）",
        "挂牌起始价（人民币、万元）",
        "成交价格（亿元）",
        "受让单位",
        "成交时间",
    )
    rows = [
        (
            n,
            p.code,
            p.place,
            p.use,
            f"{p.area * 0.0015:.2f}",
            2 * p.area,
            p.start,
            f"{p.price / 10_000:.4f}",
            p.buyer,
            f"{p.day:%Y/%m/%d}",
        )
        for n, p in enumerate(parcels, 1)
    ]
    return _pairs([names, *rows])


def sideways(parcels: list[Parcel]) -> str:
    """The labels down the side, and a column for each parcel."""
    cells = [(p.code, p.place, p.use, f"{p.area:,}", f"{p.price * 10_000:,}元", f"&nbsp;{p.buyer}") for p in parcels]
    return _pairs(
        list(zip(("宗地号", "地块位置", "用地性质", "出让面积（㎡）", "成交总价", "竞得单位"), *cells, strict=True))
    )


def paragraphs(parcels: list[Parcel]) -> str:
    """A paragraph for each label, as pasted from Word, with the place before the number."""
    lines = (
        (label, value)
        for p in parcels
        for label, value in (
            ("土地位置", p.place), ("宗地号", p.code), ("土地用途", p.use), ("土地面积", f"{p.area}</span><span>平方米"),
            ("建筑面积", f"{3 * p.area}平方米"), ("起拍价", f"人民币{p.start}万元"), ("竞得价", f"￥{p.price:.6f} 万元（人民币）"),
            ("受 让 人", p.buyer), ("竞得时间", f"{p.day:%Y.%m.%d}"),
        )
    )  # fmt: skip
    return (
        "".join(f"<p><strong>{label}：</strong><span>{value}；</span></p>" for label, value in lines)
        + "<p>联系电话：0755-8100000</p>"
    )


def prose(parcels: list[Parcel]) -> str:
    return "".join(
        f"<p>{p.written_day}，编号为{p.code}的地块挂牌成交。该地块位于{p.place}，土地面积{p.area}平方米（合{p.area * 0.0015:.2f}亩），"
        f"规划用途为{p.use}，容积率不大于2.5，起始价{p.start}万元。经过多轮竞价，由{p.buyer}以{p.price}万元竞得。</p>"
        for p in parcels
    )


@dataclass(frozen=True)
class Layout:
    """`lacks` are the columns that it does not show."""

    draw: Callable[[list[Parcel]], str]
    code: str
    most: int = 1  # parcels on a page
    lacks: tuple[str, ...] = ()


LAYOUTS = {
    "result": Layout(result, "2026-{:02}", lacks=("起始价",)),
    "announcement": Layout(announcement, "台土告字[2026]{:03}号", 3, ("成交价", "竞得人", "成交日期")),
    "header row": Layout(header_row, "郑政出〔2026〕{}号（网）", 4),
    "paragraphs": Layout(paragraphs, "G13111-{:04}", 2),
    "prose": Layout(prose, "XC2026-{}", 2),
    "sideways": Layout(sideways, "HD-{:04}", 3, ("起始价", "成交日期")),
}


class ParcelSite:
    def __init__(self, layout: str, pages: int = 12) -> None:
        self.layout = LAYOUTS[layout]
        self.pages: list[list[Parcel]] = []
        for _ in range(pages):
            self.publish()

    def publish(self) -> list[Parcel]:
        first = len(list(self.parcels())) + 1
        self.pages.append(
            [Parcel.make(self.layout.code.format(first + n)) for n in range(1 + len(self.pages) % self.layout.most)]
        )
        return self.pages[-1]

    def parcels(self) -> Iterator[Parcel]:
        return (parcel for page in self.pages for parcel in page)

    def truth(self) -> dict[str, dict[str, Any]]:
        return {
            p.code: {name: value for name, value in p.values.items() if name not in self.layout.lacks}
            for p in self.parcels()
        }

    def known(self, count: int = 4) -> list[list[str]]:
        names = [name.partition("(")[0] for name in HEADER[1:]]
        return [
            [code, *(str(values.get(name, "")) for name in names)]
            for code, values in list(self.truth().items())[:count]
        ]

    def html(self, number: int) -> str:
        title = f"国有建设用地使用权出让第{number + 1}号公示"
        return framed(
            title, f"<h1>{title}</h1><p>发布时间：2026-07-01 来源：交易中心</p>{self.layout.draw(self.pages[number])}"
        )

    def __call__(self, request: Request) -> Reply:
        if request.path == "/list":
            rows = (
                f'<li><a href="/sale/{n}.html">国有建设用地使用权出让第{n + 1}号公示</a><span>2026-07-01</span></li>'
                for n in reversed(range(len(self.pages)))
            )
            return Reply(framed("出让公示", f"<ul>{''.join(rows)}</ul>"))
        number = request.path.removeprefix("/sale/").removesuffix(".html")
        return Reply(self.html(int(number))) if number.isdecimal() else NOT_FOUND


def share_right(truth: dict[str, dict[str, Any]], found: list[tuple[str | None, dict[str, Any]]]) -> float:
    """Right values over all that are true or were given, so that a wrong or an invented one costs as a missing one does."""
    true = {(code, *pair) for code, values in truth.items() for pair in values.items()}
    given = [
        (code, name, round(value, 4) if isinstance(value, float) else value)
        for code, values in found
        for name, value in values.items()
    ]
    return len(true & set(given)) / (
        len(true)
        + sum(1 for code, name, _ in given if name not in truth.get(code or "", ()))
        + len(given)
        - len(set(given))
    )
