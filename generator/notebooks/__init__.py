"""A student's notebook, which needs no handprop and no other file."""

from .student import notebook

__all__ = ["notebook"]
