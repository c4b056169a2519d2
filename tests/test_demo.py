from demo.__main__ import main
from demo.commands import read_feed
from demo.sites.pagers import PAGERS


def test_the_demo_leaves_its_feeds_and_shows_rows(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    main()
    records = [item for item in read_feed(tmp_path / "demo-output/lists.jsonl") if item["type"] == "record"]
    assert len(records) == 47 * len(PAGERS)
    shown = capsys.readouterr().out
    assert ("挂牌出让公告" in shown, shown.split()[-1]) == (True, str(tmp_path / "demo-output/report.html"))
