"""Filling."""
