"""Paging: the request that fetches the next page of a list, found without a browser."""

from webcrawl.paging.apis import find_json_pager
from webcrawl.paging.embedded import with_embedded_rows
from webcrawl.paging.finding import find_pager, may_page_by_script
from webcrawl.paging.pager import Pager

__all__ = ["Pager", "find_json_pager", "find_pager", "may_page_by_script", "with_embedded_rows"]
