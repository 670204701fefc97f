"""The explorer: any predictor's network, one value at a time or training swiftly. The browser works nothing out."""

from .routes import pages

__all__ = ["pages"]
