"""Attribute filling: one table from many sites, learned from a few known rows.

After section 4 of the paper by Li Gui and others: a local model scores snippets, and an integer program assigns them.
"""

from webcrawl.filling.attributes import Known
from webcrawl.filling.filler import Filler
from webcrawl.filling.merging import Entity, Filled
from webcrawl.filling.rules import read_rules

__all__ = ["Entity", "Filled", "Filler", "Known", "read_rules"]
