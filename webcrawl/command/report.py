"""`webcrawl report`: one page that needs nothing else, and in which only our own script can run."""

import argparse
import json
import sys
from base64 import b64encode
from hashlib import sha256
from importlib.resources import files

from webcrawl.command.output import replacing
from webcrawl.errors import Exit
from webcrawl.feeds.reading import FeedReader
from webcrawl.reports.overview import overview_of

_PAGE = """<!DOCTYPE html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; base-uri 'none'; script-src '{}'; style-src '{}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>webcrawl</title>
<style>{}</style>
<body><noscript>This report needs JavaScript.</noscript>
<script id="data" type="application/json">{}</script>
<script>{}</script>
"""


def run(options: argparse.Namespace) -> Exit:
    feeds = FeedReader(options.feeds)
    with replacing(options.output, (".html", ".htm"), feeds.paths) as draft:
        data = json.dumps(overview_of(feeds), ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
        script, style = (
            (files("webcrawl.reports") / name).read_text(encoding="utf-8") for name in ("report.js", "report.css")
        )
        hashes = (f"sha256-{b64encode(sha256(text.encode()).digest()).decode()}" for text in (script, style))
        draft.write_bytes(_PAGE.format(*hashes, style, data, script).encode("utf-8", "replace"))
    print(f"webcrawl: wrote {options.output}", file=sys.stderr)
    return Exit.ATTENTION if feeds.bad_lines else Exit.OK
