"""Wrapper inference: the repeated regions of a page, and their rows and columns."""
