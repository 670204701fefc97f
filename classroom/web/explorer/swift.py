"""Swift mode: many updates with the steps unshown, a few epochs to a request so that the page can watch."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import islice
from math import ceil

import numpy as np

from ....assignments.sheet import Chart, Curve
from ....engine.losses import loss_of, mean_squared_error
from ....engine.network import Array, Network
from ....engine.passes import forward
from ....engine.steps import network_of
from ....engine.training import Examples, mean_miss, predict, train
from ...wording import counted
from .exhibit import Exhibit
from .numbers import LARGEST, shown
from .state import Numbers, Points, State
from .versions import as_arrays, by_name

MEASURES = {"mean-miss": "Mean miss", "mean-squared-error": "Mean squared error", "cross-entropy": "Cross-entropy"}
MOST_EPOCHS = 100_000
BLEW_UP = (
    f"The weights blew up: the next update would take one past {LARGEST:,}. "
    "Choose a smaller learning rate, and start again."
)
_FRAMES_A_RUN = 50
_MOST_EPOCHS_A_FRAME = 100
_MOST_POINTS = 120
_MOST_EARLIER_RUNS = 4
_HIGHEST_SCORE = 1e15


@dataclass(frozen=True)
class Training:
    numbers: Numbers

    @cached_property
    def network(self) -> Network:
        return network_of(self.numbers.exhibit.shape, self.numbers.weights)

    @cached_property
    def data(self) -> dict[str, Examples]:
        exhibit = self.numbers.exhibit
        every = as_arrays(exhibit.shape, [self.numbers.row(at) for at in range(len(exhibit.examples))])
        parts = {"training": every[: exhibit.training_count], "testing": every[exhibit.training_count :]}
        return {use: examples for use, examples in parts.items() if examples}

    @cached_property
    def scores(self) -> dict[str, float]:
        return {use: self._score(examples) for use, examples in self.data.items()}

    def _score(self, examples: Examples) -> float:
        run, measure = forward(self.network, examples.inputs), self.numbers.exhibit.measure
        if measure == "cross-entropy":
            return float(loss_of(run.sums[-1], run.outputs, examples.targets, "softmax", measure).mean())
        return float((mean_miss if measure == "mean-miss" else mean_squared_error)(run.outputs, examples.targets))

    def predictions(self, use: str) -> Array:
        return predict(self.network, self.data[use].inputs)

    def chances_after(self, word: str) -> list[tuple[str, float]]:
        """The likeliest first."""
        exhibit = self.numbers.exhibit
        inputs = np.array([[node.label == word for node in exhibit.shape.inputs]], dtype=float)
        chances = zip((node.label for node in exhibit.outputs), predict(self.network, inputs)[0].tolist(), strict=True)
        return sorted(chances, key=lambda pair: -round(pair[1], 2))

    @property
    def is_dead(self) -> bool:
        """A whole layer is inactive for every training example, so no error gets past it."""
        values = forward(self.network, self.data["training"].inputs).values
        layers = zip(self.network, values, strict=True)
        return any(layer.activation == "relu" and not each.any() for layer, each in layers)

    @cached_property
    def curves(self) -> dict[str, Points]:
        state = self.numbers.state
        return {
            use: [*state.curves.get(use, ()), (state.epoch, round(min(score, _HIGHEST_SCORE), 6))]
            for use, score in self.scores.items()
        }

    @property
    def run_label(self) -> str:
        state = self.numbers.state
        rates = [shown(Fraction(rate)) for rate in state.trained_rates or [state.rate]]
        return f"Rate {rates[0]}" if len(rates) == 1 else f"Rates {rates[0]} to {rates[-1]}"

    @property
    def chart(self) -> Chart:
        exhibit, earlier = self.numbers.exhibit, self.numbers.state.earlier
        curves = {f"{use.title()} {exhibit.noun.lower()}s": points for use, points in self.curves.items()}
        if not exhibit.has_testing:
            curves = {self.run_label: self.curves["training"]}
        curves |= {f"{label}, earlier": points for label, points in earlier.items()}
        highest = max(score for points in curves.values() for _, score in points)
        return Chart(
            title="",
            x_label=unit_of(exhibit).title(),
            y_label=MEASURES[exhibit.measure],
            curves=tuple(Curve(label=label, points=tuple(points)) for label, points in curves.items()),
            log_scale=exhibit.log_scale or highest > 20 * self.curves["training"][0][1] > 0,
        )


def unit_of(exhibit: Exhibit) -> str:
    return exhibit.noun.lower() if exhibit.one_by_one else "epoch"


def stride_of(exhibit: Exhibit) -> int:
    return 1 if exhibit.one_by_one else min(ceil(exhibit.epochs / _FRAMES_A_RUN), _MOST_EPOCHS_A_FRAME)


def advance(numbers: Numbers, epochs: int) -> str:
    """Train on, and change the state to match. Gives the reason if it had to stop short."""
    exhibit, state, training = numbers.exhibit, numbers.state, Training(numbers)
    if state.epoch >= MOST_EPOCHS:
        return f"It has trained on {counted(MOST_EPOCHS, unit_of(exhibit))}, which is the limit. Start again."
    network, examples, done = training.network, training.data["training"], 0
    if exhibit.one_by_one:
        examples = examples[state.epoch % len(examples) :][:1]
    with np.errstate(all="ignore"):
        for trained in islice(train(network, examples, float(numbers.rate), epochs, exhibit.shape.loss), 1, None):
            if _has_blown_up(trained):
                break
            network, done = trained, done + 1
    if done:
        count_epochs(numbers, done)
        state.weights = {name: str(weight) for name, weight in by_name(exhibit.shape, network).items()}
    return "" if done == epochs else BLEW_UP


def count_epochs(numbers: Numbers, epochs: int) -> None:
    """Call it before the weights change: it keeps the point that the curves have reached."""
    state = numbers.state
    state.curves = {
        use: points if len(points) <= _MOST_POINTS else points[::2] for use, points in Training(numbers).curves.items()
    }
    state.epoch += epochs
    state.trained_rates = list(dict.fromkeys([*state.trained_rates[:1], state.rate]))


def restarted(numbers: Numbers) -> State:
    """The starting numbers again, at the rate now chosen. The run so far stays on the chart, to compare."""
    state, training = numbers.state, Training(numbers)
    earlier = state.earlier | ({training.run_label: training.curves["training"]} if state.epoch else {})
    kept = state.model_dump(include={"stamp", "view", "example", "rate", "data", "words"})
    fresh = State(**kept, earlier=dict([*earlier.items()][-_MOST_EARLIER_RUNS:]))
    fresh.has_typed = numbers.rate not in numbers.exhibit.rates
    return fresh


def _has_blown_up(network: Network) -> bool:
    arrays = (array for layer in network for array in (layer.weights, layer.biases) if array is not None)
    return not all(np.abs(array).max() <= LARGEST for array in arrays)
