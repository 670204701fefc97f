"""A language model in small: it learns, from a few sentences, which word follows which."""

import itertools
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from ...assignments.lab_plan import words_of
from ...assignments.labs import Run, View
from ...assignments.sheet import Chart, Table
from ...engine.network import Array
from ...engine.shape import Node, Shape
from ...engine.training import Examples, predict, train
from .batch import Batch, draw_start
from .kind import Kind, reading

# How many sets of sentences are tried for each that has the right number of different words.
_TRIES = 20
_TITLE = "The probability that it gives each word"


class NextWord(Kind):
    template = "next_word"

    @cached_property
    def _is_fixed(self) -> bool:
        return self.textbook and bool(self.lab.textbook_sentences)

    @cached_property
    def _bank(self) -> list[list[str]]:
        return [words_of(each) for each in (self.lab.textbook_sentences if self._is_fixed else self.lab.sentences)]

    @cached_property
    def _after(self) -> list[str]:
        return [word.lower() for word in self.lab.after]

    def sentences(self, version: Batch) -> list[list[str]]:
        return [self._bank[at] for at in version.unnamed["sentences"]]

    def vocabulary(self, version: Batch) -> list[str]:
        return _vocabulary(self.sentences(version))

    def _picks(self, count: int, random: np.random.Generator) -> Array:
        """Sets of sentences, taking turns among the answers that they give. Misfits are there only if too few fit."""
        picks = np.tile(np.arange(len(self._bank)), (count * _TRIES, 1))
        picks = (picks if self._is_fixed else random.permuted(picks, axis=1))[:, : self.plan.examples]
        words = _vocabulary(self._bank)
        uses = np.array([[word in sentence for word in words] for sentence in self._bank])
        follows = np.array([[(self._after[0], word) in pairwise(each) for word in words] for each in self._bank])
        misfits = uses[picks].any(axis=1).sum(axis=1) != len(self.outputs)
        counts = follows[picks].sum(axis=1)
        kinds = zip(misfits.tolist(), counts.max(axis=1).tolist(), (counts > 0).sum(axis=1).tolist(), strict=True)
        turns: defaultdict[object, Iterator[int]] = defaultdict(itertools.count)
        return picks[np.lexsort(([next(turns[kind]) for kind in kinds], misfits))[:count]]

    def draw(self, count: int, random: np.random.Generator) -> Batch:
        start, numbers = draw_start(self.plan, count, random, self.textbook)
        picks, size = self._picks(count, random), len(self.outputs)
        # Rows left at 0, where a version's sentences are shorter, change nothing in training.
        inputs, targets = np.zeros((2, count, self.plan.examples * (max(map(len, self._bank)) - 1), size))
        asked, fits = np.zeros((count, len(self._after), size)), np.zeros(count, bool)
        for at, picked in enumerate(picks):
            sentences = [self._bank[each] for each in picked]
            places = {word: place for place, word in enumerate(_vocabulary(sentences))}
            pairs = [pair for sentence in sentences for pair in pairwise(sentence)]
            fits[at] = len(places) == size and set(self._after) <= {word for word, _ in pairs}
            if fits[at]:
                for row, (word, following) in enumerate(pairs):
                    inputs[at, row, places[word]] = targets[at, row, places[following]] = 1
                asked[at, range(len(self._after)), [places[word] for word in self._after]] = 1
        counts = (asked[:, :1] @ inputs.mT @ targets)[:, 0]
        ranked = np.sort(counts, axis=1)
        numbers |= {
            "followers": 1.0 * (counts > 0).sum(axis=1),
            "total": counts.sum(axis=1),
            "likeliest_count": ranked[:, -1],
            "runner_up_count": ranked[:, -2],
        }
        unnamed = {"sentences": picks, "asked": asked, "counts": counts, "fits": fits}
        return self.with_counts(Batch(start, Examples(inputs, targets), numbers, unnamed=unnamed))

    def training(self, batch: Batch, run: Run | None = None) -> Examples:
        return batch.data[: int(batch.data.inputs.sum(axis=(-2, -1)).max(initial=1))]

    def measure(self, batch: Batch, prefix: str, run: Run) -> None:
        [network] = deque(train(batch.start, batch.data, batch.rate_of(prefix), self.epochs, self.plan.shape.loss), 1)
        chances, counts, places = predict(network, batch.unnamed["asked"]), batch.unnamed["counts"], self.lab.places
        for row, column in np.ndindex(chances.shape[1:]):
            batch.note(prefix, f"chance_{row + 1}_{column + 1}", chances[:, row, column], places)
        first = chances[:, 0]
        batch.note(prefix, "likeliest_chance", first[np.arange(len(batch)), counts.argmax(axis=1)], places)
        batch.note(prefix, "lowest_seen", np.where(counts > 0, first, 1).min(axis=1), places)
        batch.note(prefix, "highest_unseen", np.where(counts > 0, 0, first).max(axis=1), places)
        batch.numbers["diverges"] = np.asarray(np.isnan(chances).any(axis=(1, 2)), dtype=float)

    def rules(self, batch: Batch) -> Iterator[tuple[str, Array]]:
        after = " and ".join(f'"{word}"' for word in self._after)
        yield f"the sentences have {len(self.outputs)} different words, among them {after}", batch.unnamed["fits"]
        yield "some word never follows the one asked about", batch.numbers["followers"] < len(self.outputs)

    @property
    def word_names(self) -> tuple[str, ...]:
        return "after", "likeliest", "rarest", "unseen"

    def words(self, version: Batch) -> dict[str, str]:
        counts = dict(zip(self.vocabulary(version), version.unnamed["counts"], strict=True))
        seen = sorted((word for word in counts if counts[word]), key=lambda word: -counts[word])
        unseen = sorted((word for word in counts if not counts[word]), key=lambda word: word in self._after)
        return dict(zip(self.word_names, (self._after[0], seen[0], seen[-1], unseen[0]), strict=True))

    def shape(self, version: Batch) -> Shape:
        shape, words = self.plan.shape, self.vocabulary(version)

        def labelled(nodes: tuple[Node, ...]) -> tuple[Node, ...]:
            return tuple(Node(node.name, word) for node, word in zip(nodes, words, strict=True))

        last = replace(shape.layers[-1], nodes=labelled(self.outputs))
        return replace(shape, inputs=labelled(shape.inputs), layers=(*shape.layers[:-1], last))

    def data_tables(self, version: Batch) -> Iterator[Table]:
        numbered = [(str(at), " ".join(words)) for at, words in enumerate(self.sentences(version), start=1)]
        half = (len(numbered) + 1) // 2
        rows = (
            left + right for left, right in itertools.zip_longest(numbered[:half], numbered[half:], fillvalue=("", ""))
        )
        yield Table(title="All that it has ever read", headings=("No.", "Sentence") * 2, rows=tuple(rows))

    def code(self, version: Batch) -> dict[str, Any]:
        return {
            "sentences": [*map(" ".join, self.sentences(version))],
            "words": self.vocabulary(version),
            "after": self._after,
            "title": _TITLE,
        }

    def results(self, version: Batch) -> Iterator[tuple[View, Table | Chart]]:
        words = self.vocabulary(version)
        rows = tuple(
            (f'After "{word}"', *(reading(version, f"chance_{row}_{column + 1}") for column in range(len(words))))
            for row, word in enumerate(self._after, start=1)
        )
        yield "predictions", Table(title=_TITLE, headings=("Next word", *words), rows=rows)


def _vocabulary(sentences: list[list[str]]) -> list[str]:
    return sorted({word for sentence in sentences for word in sentence})
