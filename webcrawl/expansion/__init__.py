"""Set expansion: from a few names to their whole set, by the lists in which they stand together.

After section 3 of the paper by Li Gui and others. Its thresholding is in thresholding.py; the
default is voting.py, which makes fewer errors.
"""

from webcrawl.expansion.expanding import METHODS, Candidate, expand, support
from webcrawl.expansion.graph import ListGraph
from webcrawl.expansion.lists import NameList, lists_on

__all__ = ["METHODS", "Candidate", "ListGraph", "NameList", "expand", "lists_on", "support"]
