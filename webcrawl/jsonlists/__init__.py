"""Lists that arrive as JSON: their rows, their paging and their failures."""

from webcrawl.dom.json_values import json_of
from webcrawl.jsonlists.details import detail_fetch, placeholders
from webcrawl.jsonlists.failures import reply_error
from webcrawl.jsonlists.notices import as_notice
from webcrawl.jsonlists.wrapper import JsonWrapper, infer_json_wrapper

__all__ = ["JsonWrapper", "as_notice", "detail_fetch", "infer_json_wrapper", "json_of", "placeholders", "reply_error"]
