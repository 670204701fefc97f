"""The explorer: any predictor's network, one value at a time or training swiftly. All of its arithmetic is done here."""

from .routes import pages

__all__ = ["pages"]
