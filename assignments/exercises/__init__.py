"""The code exercises. docs/code-exercises.md describes each."""

from . import backward, forward, learning, neuron
from .checks import Check, CheckFailed, Exercise, Function

EXERCISES: dict[str, Exercise] = {
    "activations": neuron.ACTIVATIONS,
    "neuron": neuron.NEURON,
    "losses": forward.LOSSES,
    "forward": forward.FORWARD,
    "backward": backward.BACKWARD,
    "update": learning.UPDATE,
    "train": learning.TRAIN,
}
FUNCTIONS: dict[str, Function] = {each.name: each for exercise in EXERCISES.values() for each in exercise.functions}

__all__ = ["EXERCISES", "FUNCTIONS", "Check", "CheckFailed", "Exercise", "Function"]
