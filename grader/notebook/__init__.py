"""From a submitted notebook to its owner, and in `reading`, which is slower to import, to its answers."""

from .parsing import MOST_NOTEBOOK_BYTES, Notebook, parse_notebook

__all__ = ["MOST_NOTEBOOK_BYTES", "Notebook", "parse_notebook"]
