"""Notebooks, which need no handprop and no other file."""

from .student import notebook
from .whole_class import class_notebook

__all__ = ["class_notebook", "notebook"]
