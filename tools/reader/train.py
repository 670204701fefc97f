"""Trains the network that reads answer cells, and writes its weights.

    pip install -e ".[train-reader]"
    python tools/reader/train.py DATA grader/scan/reader.npz

DATA holds two public data sets. docs/scans.md gives their credit and licences.

    DATA/mnist/train/DIGIT/*.png, DATA/mnist/test/DIGIT/*.png    MNIST, as in github.com/rasbt/mnist-pngs
    DATA/bhmsds/symbols/*.png                                    github.com/wblachowski/bhmsds
"""

import argparse
from pathlib import Path
from random import Random

import numpy as np
import torch
from glyphs import Glyphs, load_glyphs
from scenes import Composer
from torch import Tensor, nn
from torch.nn import functional
from views import draw

from handprop.grader.scan.network import CHARACTERS, CONVOLUTIONS, HIDDEN_NODES, SQUEEZED, VIEW_HEIGHT, VIEW_WIDTH

BATCH = 96
REPORT_EVERY = 1000


def new_network() -> nn.Sequential:
    layers: list[nn.Module] = []
    channels, height, width = 1, VIEW_HEIGHT, VIEW_WIDTH
    for filters, size, stride in CONVOLUTIONS:
        layers += [
            nn.Conv2d(channels, filters, size, stride, size // 2, bias=False),
            nn.BatchNorm2d(filters),
            nn.ReLU(),
        ]
        channels, height, width = filters, height // stride, width // stride
    layers += [nn.Flatten(), nn.Linear(channels * height * width, HIDDEN_NODES), nn.ReLU(), nn.Dropout(0.1)]
    return nn.Sequential(*layers, nn.Linear(HIDDEN_NODES, len(CHARACTERS) + len(SQUEEZED)))


def examples(glyphs: Glyphs, random: Random, count: int) -> tuple[Tensor, Tensor, Tensor]:
    composer = Composer(glyphs, random)
    scenes = [composer.scene() for _ in range(count)]
    characters = torch.tensor([CHARACTERS.index(scene.character) for scene in scenes])
    squeezed = torch.tensor([[float(what in scene.squeezed) for what in SQUEEZED] for scene in scenes])
    return draw(scenes, glyphs), characters, squeezed


def save(network: nn.Sequential, path: Path) -> None:
    """Writes each layer as one matrix, with batch normalisation folded in and channels last, as NumPy runs it."""
    layers = []
    for index in range(len(CONVOLUTIONS)):
        fused = nn.utils.fuse_conv_bn_eval(network[3 * index], network[3 * index + 1])
        layers.append((fused.weight.permute(2, 3, 1, 0).flatten(end_dim=2), fused.bias))
    hidden, last = (layer for layer in network if isinstance(layer, nn.Linear))
    by_channel = hidden.weight.view(HIDDEN_NODES, CONVOLUTIONS[-1][0], -1)
    layers += [(by_channel.permute(2, 1, 0).flatten(end_dim=1), hidden.bias), (last.weight.T, last.bias)]
    arrays = {}
    for index, (weights, biases) in enumerate(layers):
        arrays[f"weights{index}"] = weights.detach().half().contiguous().numpy()
        arrays[f"biases{index}"] = biases.detach().numpy()
    np.savez_compressed(path, **arrays)


def train(glyphs: Glyphs, held_out: Glyphs, steps: int, weights: Path) -> None:
    torch.manual_seed(0)
    torch.set_flush_denormal(True)  # arithmetic on tiny numbers is slow
    random = Random(0)
    check_views, check_characters, _ = examples(held_out, random, 4000)
    network = new_network().to(memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=steps, pct_start=0.1)
    for step in range(1, steps + 1):
        views, characters, squeezed = examples(glyphs, random, BATCH)
        outputs = network(views)
        loss = functional.cross_entropy(outputs[:, : len(CHARACTERS)], characters)
        loss += len(SQUEEZED) * functional.binary_cross_entropy_with_logits(outputs[:, len(CHARACTERS) :], squeezed)
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
        if step % REPORT_EVERY == 0 or step == steps:
            network.eval()
            with torch.no_grad():
                read = network(check_views)[:, : len(CHARACTERS)].argmax(dim=1)
            print(f"step {step}: {(read == check_characters).float().mean():.2%} of held-out cells read", flush=True)
            save(network, weights)
            network.train()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("weights", type=Path)
    parser.add_argument("--steps", type=int, default=13_000)
    arguments = parser.parse_args()
    for needed in ("mnist/train", "mnist/test", "bhmsds/symbols"):
        if not (arguments.data / needed).is_dir():
            parser.error(f"{arguments.data / needed} is missing")
    train(load_glyphs(arguments.data), load_glyphs(arguments.data, held_out=True), arguments.steps, arguments.weights)


if __name__ == "__main__":
    main()
