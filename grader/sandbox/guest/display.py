"""Plotting and display libraries that draw nothing, so that no mark depends on what is installed."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

_MODULES = (
    "matplotlib matplotlib.pyplot matplotlib.animation matplotlib.cm matplotlib.colors matplotlib.patches "
    "matplotlib.style matplotlib.ticker seaborn ipywidgets IPython IPython.display google google.colab"
)


class Inert:
    """Takes any attribute, call or index."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return Inert()

    def __call__(self, *arguments: object, **options: object) -> "Inert":
        return Inert()

    def __getitem__(self, index: object) -> "Inert":
        return Inert()

    def __setitem__(self, index: object, value: object) -> None:
        return None

    def __iter__(self) -> Iterator["Inert"]:
        yield Inert()

    def __enter__(self) -> "Inert":
        return self

    def __exit__(self, *error: object) -> None:
        return None

    def subplots(self, nrows: int = 1, ncols: int = 1, squeeze: bool = True, **options: object) -> tuple["Inert", Any]:
        axes = np.fromiter((Inert() for _ in range(nrows * ncols)), dtype=object).reshape(nrows, ncols)
        return Inert(), axes.squeeze()[()] if squeeze else axes


class _InertModule(Inert):
    __path__: tuple[str, ...] = ()
    __all__: tuple[str, ...] = ()
    __spec__ = None


def silence_displays() -> None:
    modules: dict[str, Any] = sys.modules
    modules.update({name: _InertModule() for name in _MODULES.split()})
