from demo.commands import WEBCRAWL, crawl_command, run
from demo.sites.plain import PlainSite


def test_what_it_shows_can_be_given_for_one_site(served, tmp_path):
    first, second = (f"{served(PlainSite()).url}/list" for _ in range(2))
    shown = run([*WEBCRAWL, "inspect", first], text=True).stdout
    assert all(
        part in shown
        for part in ("kind: list", "takes: 10 rows", f"next page: GET {first}?page=2", "title: 不动产登记办事指南")
    )
    sidebar = next(line for line in shown.splitlines() if "div.side" in line).split("'")[1]
    (tmp_path / "sites.csv").write_text(
        f"名称,网址,rows,next\n甲,{first},,\n乙,{second},{sidebar},\n", encoding="utf-8"
    )
    outcome = run(crawl_command(urls_file=tmp_path / "sites.csv", types="record"))
    names = [record["site"] for record in outcome.of("record")]
    assert (names.count("甲"), names.count("乙"), [site["site"] for site in outcome.of("site")]) == (
        47,
        4,
        ["甲", "乙"],
    )
