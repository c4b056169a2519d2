"""Readers of text: what an element shows, and dates."""
