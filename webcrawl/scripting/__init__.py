"""What a page's scripts would do, read from their syntax. Nothing is run: what we do not know stays unknown."""

from webcrawl.scripting.clicks import click, evaluate, is_listened_to, script_of, script_urls, written_by
from webcrawl.scripting.reader import Caution
from webcrawl.scripting.window import Effects

__all__ = ["Caution", "Effects", "click", "evaluate", "is_listened_to", "script_of", "script_urls", "written_by"]
