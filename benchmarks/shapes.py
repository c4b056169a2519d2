"""Pages of every shape at a tenth of a large size and at the whole. Time that grows about tenfold is linear."""

import time
import warnings
from collections.abc import Callable

from webcrawl import api


def _rows(count: int) -> str:
    rows = (
        f'<tr><td>A-{n}<td><a href="/n/{n}">第{n}号地块挂牌出让公告</a><td>{n % 90}.5<td>2026-03-01'
        for n in range(count)
    )
    return f"<table><tr><th>编号<th>标题<th>面积(亩)<th>日期{''.join(rows)}</table>"


def _post(n: int) -> str:
    byline = f'<a href="/member/{n % 9}">user{n % 9}</a><p>1 March 2026</p>'
    return f'<div class="post" id="p{n + 10_000}">{byline}<div class="text">Reply {n} on the old harbour.</div></div>'


SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "table rows": (_rows, 50_000),
    "list items": (
        lambda count: "<ul>" + "".join(f'<li><a href="/n/{n}">Notice of sale {n}</a> 2026-03-01' for n in range(count)),
        20_000,
    ),
    "hidden rows": (
        lambda count: "<ul>" + "".join(f'<li hidden><a href="/n/{n}">Notice of sale {n}</a>' for n in range(count)),
        20_000,
    ),
    "rows that are alike": (
        lambda count: "<table><tr><th>标题<th>日期" + "<tr><td>地块挂牌出让公告<td>2026-03-01" * count,
        20_000,
    ),
    "links": (lambda count: "".join(f'<a href="/list?page={n}">{n}</a> ' for n in range(count)), 20_000),
    "posts": (lambda count: "".join(map(_post, range(count))), 2_000),
    "paragraphs": (
        lambda count: "".join(f"<p>编号：A-{n}，土地面积{n + 9}亩，位于滨江路。</p>" for n in range(count)),
        10_000,
    ),
    "tables": (
        lambda count: "".join(f"<table><tr><td>编号：<td>A-{n}<tr><td>面积：<td>3亩</table>" for n in range(count)),
        5_000,
    ),
    "nested blocks": (
        lambda count: "".join(f'<div><a href="/n/{n}">Notice {n}</a> some words' for n in range(count)),
        2_000,
    ),
    "nested tables": (lambda count: "<table><tr><td>a<td>" * count, 600),
}

WORK: dict[str, Callable[[str], object]] = {
    "all stages": lambda html: api.extract(html, "http://a.example/thread/1"),
    "list": api.records,
    "thread": api.posts,
    "article": api.article,
    "set": lambda html: api.expand(html, ["A-1", "A-2"]),
    "fill": lambda html: api.fill(html, ["编号", "面积(公顷)"]),
}


def seconds(work: Callable[[str], object], html: str) -> float:
    start = time.process_time()
    work(html)
    return time.process_time() - start


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for warm in WORK.values():
        warm(_rows(5))
    for name, (make, size) in SHAPES.items():
        times = ((job, seconds(work, make(size // 10)), seconds(work, make(size))) for job, work in WORK.items())
        print(
            f"{size:,} {name}: "
            + "; ".join(f"{job} {large:.1f} s ({large / small:.0f}×)" for job, small, large in times),
            flush=True,
        )
