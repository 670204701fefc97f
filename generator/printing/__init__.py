"""Worksheets, keys and worked solutions."""
