"""Readers of plain strings: dates, quantities, labels and tokens. They know nothing of pages."""
