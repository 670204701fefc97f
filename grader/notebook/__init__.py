"""From a submitted notebook to its owner and its answers."""

from .parsing import MOST_NOTEBOOK_BYTES, Notebook, parse_notebook
from .reading import read_answers

__all__ = ["MOST_NOTEBOOK_BYTES", "Notebook", "parse_notebook", "read_answers"]
