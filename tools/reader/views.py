"""Draws scenes as the network will see them: in a printed cell, in pen or pencil, through a scanner."""

from collections.abc import Sequence

import torch
from glyphs import CANVAS, INK_SPAN, STEPS_PER_PIXEL, Glyphs
from scenes import Scene
from torch import Tensor
from torch.nn import functional

from handprop.grader.scan.network import PIXELS_PER_MM, VIEW_HEIGHT, VIEW_WIDTH

X = ((torch.arange(VIEW_WIDTH) + 0.5 - VIEW_WIDTH / 2) / PIXELS_PER_MM).view(1, 1, -1)
Y = ((torch.arange(VIEW_HEIGHT) + 0.5 - VIEW_HEIGHT / 2) / PIXELS_PER_MM).view(1, -1, 1)


def _uniform(count: int, low: float, high: float) -> Tensor:
    return torch.empty(count, 1, 1).uniform_(low, high)


def _smooth_noise(count: int, knots: int) -> Tensor:
    def stretch(pixels: int) -> Tensor:
        return functional.interpolate(torch.eye(knots)[None], size=pixels, mode="linear", align_corners=True)[0]

    return stretch(VIEW_HEIGHT).T @ torch.randn(count, knots, knots) @ stretch(VIEW_WIDTH)


def _handwriting(scenes: Sequence[Scene], glyphs: Glyphs) -> Tensor:
    count = len(scenes)
    owner = torch.tensor([index for index, scene in enumerate(scenes) for _ in scene.marks])
    marks = [mark for scene in scenes for mark in scene.marks]
    x, y, x_span, y_span, turn, slant, strength = torch.tensor([mark[1:] for mark in marks]).T[..., None, None]
    shakiness = _uniform(count, 0, 0.3)
    across = (X + _smooth_noise(count, 5) * shakiness)[owner] - x
    down = (Y + _smooth_noise(count, 5) * shakiness)[owner] - y
    across, down = across * turn.cos() + down * turn.sin(), down * turn.cos() - across * turn.sin()
    grid = torch.stack([(across + slant * down) / x_span, down / y_span], dim=-1) * (2 * INK_SPAN / CANVAS)
    maps = torch.from_numpy(glyphs.distances[[mark.glyph for mark in marks]]).float()[:, None]
    distance = functional.grid_sample(maps, grid, padding_mode="border", align_corners=False)[:, 0]
    pixels = distance * (torch.minimum(x_span, y_span) + y_span) * (PIXELS_PER_MM / 2 / INK_SPAN / STEPS_PER_PIXEL)
    thicker = (_uniform(count, 0, 1) ** 2 - 0.2)[owner]
    on_map = grid.abs().amax(dim=-1) < 1.3
    ink = (0.5 + thicker - pixels).clamp(0, 1) * on_map * strength
    return torch.zeros(count, VIEW_HEIGHT, VIEW_WIDTH).index_add_(0, owner, ink).clamp(max=1)


def _printed_cell(count: int) -> Tensor:
    """The cell's lines and its neighbours', a little off where they should be."""
    x, y = X + torch.randn(count, 1, 1) * 0.22, Y + torch.randn(count, 1, 1) * 0.22
    half_width = _uniform(count, 0.2, 0.65)

    def line(distance: Tensor) -> Tensor:
        return (0.5 + half_width - distance.abs() * PIXELS_PER_MM).clamp(0, 1)

    has_left, has_right = _uniform(count, 0, 1) < 0.7, _uniform(count, 0, 1) < 0.9
    along = ((x > -4.1) | has_left) & ((x < 4.1) | has_right)
    lines = torch.maximum(line(x.abs() - 4) * (y.abs() < 5.1), line(y.abs() - 5) * along)
    return lines * _uniform(count, -0.05, 0.9).clamp(min=0)


def _blurred(views: Tensor) -> Tensor:
    spread = _uniform(len(views), 0.25, 0.85)

    def along(pixels: int) -> Tensor:
        apart = torch.arange(pixels)[:, None] - torch.arange(pixels)
        weights = torch.exp((-(apart**2) / (2 * spread**2)).clamp(min=-20))
        return weights / weights.sum(dim=-1, keepdim=True)

    return along(VIEW_HEIGHT) @ views @ along(VIEW_WIDTH)


def draw(scenes: Sequence[Scene], glyphs: Glyphs) -> Tensor:
    count = len(scenes)
    darkness = _uniform(count, 0.3, 1.15).clamp(max=1)
    pressure = (1 + _smooth_noise(count, 12) * _uniform(count, 0, 0.25)).clamp(0.4, 1.2)
    views = _blurred(torch.maximum(_handwriting(scenes, glyphs) * darkness * pressure, _printed_cell(count)))
    views = views + torch.randn_like(views) * _uniform(count, 0, 0.035) + _uniform(count, -0.03, 0.04)
    black_and_white = ((views / darkness - _uniform(count, 0.25, 0.45)) * 5 + 0.5).clamp(0, 1)
    return torch.where(_uniform(count, 0, 1) < 0.1, black_and_white, views.clamp(0, 1))[:, None]
