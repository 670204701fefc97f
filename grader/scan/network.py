"""The small convolutional network that reads one cell. It sees pixels alone, never the key.

`tools/reader/train.py` makes its weights.
"""

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from .readings import EMPTY, UNREADABLE

Floats = NDArray[np.float32]

# The network sees an 8 × 10 mm cell with 1 mm around it, at 4 pixels to the millimetre.
PIXELS_PER_MM = 4
VIEW_WIDTH, VIEW_HEIGHT = 40, 48

CHARACTERS = "0123456789-." + EMPTY + UNREADABLE
# What a student may squeeze into a digit's cell. Each has its own yes-or-no output.
SQUEEZED = ("point before", "point after", "minus before")

# (filters, kernel size, stride) of each convolution
CONVOLUTIONS = ((16, 5, 2), (32, 3, 2), (48, 3, 1), (80, 3, 2), (80, 3, 1))
HIDDEN_NODES = 128
WEIGHTS_FILE = "reader.npz"
_BATCH = 32  # small enough for the unfolded windows to stay in the processor's cache


@cache
def _layers() -> list[tuple[Floats, Floats]]:
    """Each layer's matrix, inputs by outputs, and its biases."""
    with files(__package__).joinpath(WEIGHTS_FILE).open("rb") as file, np.load(file) as stored:
        return [
            (stored[f"weights{index}"].astype(np.float32), stored[f"biases{index}"].astype(np.float32))
            for index in range(len(CONVOLUTIONS) + 2)
        ]


def _outputs(views: Floats) -> Floats:
    *convolutions, hidden, last = _layers()
    values = views[..., None]
    for (weights, biases), (_, size, stride) in zip(convolutions, CONVOLUTIONS, strict=True):
        edge = (size // 2, size // 2)
        padded = np.pad(values, ((0, 0), edge, edge, (0, 0)))
        windows = sliding_window_view(padded, (size, size), axis=(1, 2))[:, ::stride, ::stride]
        unfolded = windows.transpose(0, 1, 2, 4, 5, 3).reshape(-1, len(weights))
        values = np.maximum(unfolded @ weights + biases, 0).reshape(*windows.shape[:3], -1)
    values = np.maximum(values.reshape(len(views), -1) @ hidden[0] + hidden[1], 0)
    return values @ last[0] + last[1]


def read_cells(views: Floats) -> tuple[Floats, Floats]:
    """For each view (0 is paper, 1 is black), the probabilities of CHARACTERS and of each of SQUEEZED."""
    outputs = np.concatenate([_outputs(views[start : start + _BATCH]) for start in range(0, len(views), _BATCH)])
    characters, squeezed = np.split(outputs, [len(CHARACTERS)], axis=1)
    odds = np.exp(characters - characters.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True), (1 + np.tanh(squeezed / 2)) / 2
