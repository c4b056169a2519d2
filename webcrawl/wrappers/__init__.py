"""Wrapper inference: the repeated regions of a page, and their rows and columns."""

from webcrawl.wrappers.candidates import describe_regions
from webcrawl.wrappers.listing import Column, Listing, Role, Row
from webcrawl.wrappers.regions import Region, find_regions
from webcrawl.wrappers.wrapper import Wrapper, infer_wrapper, is_list_page

__all__ = [
    "Column",
    "Listing",
    "Region",
    "Role",
    "Row",
    "Wrapper",
    "describe_regions",
    "find_regions",
    "infer_wrapper",
    "is_list_page",
]
