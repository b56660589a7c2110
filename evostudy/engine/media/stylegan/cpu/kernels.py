"""The layers of StyleGAN2, compiled. Features are [picture, y, x, channel], padded to whole vectors.

Every value is summed in one fixed order, however the pictures are batched and the work is divided.
"""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from evostudy.engine.media.stylegan.cpu import winograd
from evostudy.engine.media.stylegan.cpu.vectors import (
    LANES,
    MAX_PRODUCT_VECTORS,
    PRODUCT_ROWS,
    add,
    advance,
    block_product,
    clamped_leaky_relu,
    floats_at,
    load,
    multiply_add,
    splat,
    store,
    tile_transform,
    total,
)
from evostudy.engine.media.stylegan.cpu.winograd import KERNEL_POINTS, TILE
from evostudy.engine.media.stylegan.stylegan2 import BLUR

CONVOLVE, DOUBLE, SMOOTH, TO_RGB = range(4)
"""The kinds of step. An upsampling layer is DOUBLE, which leaves overlapping tiles, and then SMOOTH."""

STEP = np.dtype(
    [(name, np.int64) for name in ("kind", "row", "size", "inputs", "outputs", "panel")]
    + [(name, np.int64) for name in ("source", "target")]  # offsets into the workspace, per picture
    + [
        (name, np.int64) for name in ("affine", "style_bias", "kernel", "energy", "bias", "noise")
    ]  # addresses
    + [("earlier", np.int64), ("clamp", np.float64)]
)
"""`size` is the width of the step's input; `earlier` is the offset of the picture so far, or -1."""

DOUBLED_TILE = 2 * TILE + 1
TILES_AT_ONCE = 32
"""Enough to pay for fetching a kernel, and few enough to stay in cache."""
Floats = Any
_same_in, _same_out = tile_transform(winograd.SAME_IN), tile_transform(winograd.SAME_OUT)
_double_in, _double_out = tile_transform(winograd.DOUBLE_IN), tile_transform(winograd.DOUBLE_OUT)
_narrow_product, _wide_product = block_product(1), block_product(MAX_PRODUCT_VECTORS)
_helper = njit(error_model="numpy")


@_helper
def _dot(first: Floats, second: Floats, length: int) -> float:
    sums = splat(0)
    for index in range(0, length, LANES):
        sums = multiply_add(load(first, index), load(second, index), sums)
    return total(sums)


@_helper
def _modulate(step: Any, w: Floats, w_dim: int, style: Floats, spare: Floats) -> None:
    """Writes the factors for the inputs and, after them, the demodulation for the outputs."""
    for index in range(step.inputs):
        weights = advance(floats_at(step.affine), index * w_dim)
        style[index] = _dot(weights, w, w_dim) + floats_at(step.style_bias)[index]
        spare[index] = style[index] * style[index]
    if step.kind != TO_RGB:
        for index in range(step.outputs):
            energy = _dot(advance(floats_at(step.energy), index * step.inputs), spare, step.inputs)
            style[step.inputs + index] = np.sqrt(2 / (energy + 1e-8))  # with the activation's gain


@_helper
def _gather(
    step: Any, x: Floats, top: int, left: int, style: Floats, to: Floats, plane: int, spare: Floats
) -> None:
    """One tile, styled and transformed: each of its points goes to a plane of its own."""
    size, inputs = step.size, step.inputs
    down, tile = size * inputs, advance(x, (top * size + left) * inputs)
    if step.kind == DOUBLE:
        for c in range(0, inputs, LANES):
            _double_in(
                load(style, c), advance(tile, c), down, inputs, advance(to, c), DOUBLED_TILE * plane, plane
            )
        return
    tile = advance(tile, -down - inputs)
    if min(top, left) == 0 or max(top, left) == size - TILE:
        for row in range(TILE + 2):
            for column in range(TILE + 2):
                is_inside = 0 < top + row <= size and 0 < left + column <= size
                for c in range(0, inputs, LANES):
                    value = load(tile, row * down + column * inputs + c) if is_inside else splat(0)
                    store(spare, (row * (TILE + 2) + column) * inputs + c, value)
        tile, down = spare, (TILE + 2) * inputs
    for c in range(0, inputs, LANES):
        _same_in(load(style, c), advance(tile, c), down, inputs, advance(to, c), (TILE + 2) * plane, plane)


@_helper
def _multiply(step: Any, source: Floats, kernel: Floats, target: Floats, tiles: int) -> None:
    """[tiles, inputs] @ [inputs, outputs] for one point."""
    inputs, outputs, width = step.inputs, step.outputs, step.panel
    for column in range(0, outputs, width):
        panel = advance(kernel, column * inputs)
        for row in range(0, tiles, PRODUCT_ROWS):
            left, to = advance(source, row * inputs), advance(target, row * outputs + column)
            upcoming = advance(panel, (width + min(row // PRODUCT_ROWS * LANES, width - LANES)) * inputs)
            if width == LANES:
                _narrow_product(left, panel, inputs, to, outputs, upcoming)
            else:
                _wide_product(left, panel, inputs, to, outputs, upcoming)


@_helper
def _scatter(
    step: Any, points: Floats, plane: int, scale: Floats, y: Floats, top: int, left: int, spare: Floats
) -> None:
    """One tile of products, transformed back and demodulated."""
    size, outputs = step.size, step.outputs
    if step.kind == DOUBLE:
        down = size // TILE * DOUBLED_TILE * outputs
        tile = advance(y, (top // TILE * down + left // TILE * outputs) * DOUBLED_TILE)
        for c in range(0, outputs, LANES):
            _double_out(
                load(scale, c),
                advance(points, c),
                DOUBLED_TILE * plane,
                plane,
                advance(tile, c),
                down,
                outputs,
            )
        return
    noise, clamp = floats_at(step.noise), np.float32(step.clamp)
    for c in range(0, outputs, LANES):
        _same_out(load(scale, c), advance(points, c), (TILE + 2) * plane, plane, spare, TILE * LANES, LANES)
        bias = load(floats_at(step.bias), c)
        for index in range(TILE * TILE):
            pixel = (top + index // TILE) * size + left + index % TILE
            value = add(load(spare, index * LANES), add(bias, splat(noise[pixel])))
            store(y, pixel * outputs + c, clamped_leaky_relu(value, clamp))


@_helper
def _convolve(step: Any, x: Floats, styles: Floats, y: Floats, first: int, last: int, spare: Floats) -> None:
    """Tiles `first` to `last`, counted through all the pictures."""
    size, inputs, outputs = step.size, step.inputs, step.outputs
    across = size // TILE
    side = DOUBLED_TILE if step.kind == DOUBLE else TILE + 2
    size_out = across * DOUBLED_TILE if step.kind == DOUBLE else size
    # The extra vector keeps the planes from falling into the same cache sets.
    plane_in, plane_out = TILES_AT_ONCE * inputs + LANES, TILES_AT_ONCE * outputs + LANES
    points = advance(spare, side * side * inputs)
    products = advance(points, side * side * plane_in)
    for start in range(first, last, TILES_AT_ONCE):
        tiles = min(TILES_AT_ONCE, last - start)
        for index in range(tiles):
            picture, place = divmod(start + index, across * across)
            source, style = (
                advance(x, picture * size * size * inputs),
                advance(styles, picture * (inputs + outputs)),
            )
            top, left = place // across * TILE, place % across * TILE
            _gather(step, source, top, left, style, advance(points, index * inputs), plane_in, spare)
        for point in range(side * side):
            taps = min(point // side, KERNEL_POINTS - 1) * KERNEL_POINTS + min(
                point % side, KERNEL_POINTS - 1
            )
            kernel = advance(floats_at(step.kernel), taps * inputs * outputs)
            _multiply(
                step, advance(points, point * plane_in), kernel, advance(products, point * plane_out), tiles
            )
        for index in range(tiles):
            picture, place = divmod(start + index, across * across)
            target = advance(y, picture * size_out * size_out * outputs)
            scale = advance(styles, picture * (inputs + outputs) + inputs)
            top, left = place // across * TILE, place % across * TILE
            _scatter(step, advance(products, index * outputs), plane_out, scale, target, top, left, spare)


@_helper
def _smooth_row(step: Any, x: Floats, y: Floats, row: int, line: Floats) -> None:
    """One row of the overlapping tiles' sum: blurred, with noise and bias, and activated."""
    channels, stored = step.outputs, step.size
    tiles = stored // DOUBLED_TILE
    size = tiles * 2 * TILE
    for index in range(0, (size + 3) * channels, LANES):
        store(line, index, splat(0))
    for source_row in range(
        max(0, row - 1 + (row - 2) // (2 * TILE)), min(stored, row + 3 + (row + 2) // (2 * TILE))
    ):
        tap = splat(BLUR[source_row - source_row // DOUBLED_TILE - row + 1])
        for tile in range(tiles):
            source = advance(x, (source_row * stored + tile * DOUBLED_TILE) * channels)
            target = advance(line, (tile * 2 * TILE + 1) * channels)
            for index in range(0, DOUBLED_TILE * channels, LANES):
                store(target, index, multiply_add(tap, load(source, index), load(target, index)))
    bias, noise, clamp = floats_at(step.bias), floats_at(step.noise), np.float32(step.clamp)
    for column in range(size):
        pixel = row * size + column
        for c in range(0, channels, LANES):
            value = add(load(bias, c), splat(noise[pixel]))
            for offset in range(len(BLUR)):
                value = multiply_add(splat(BLUR[offset]), load(line, (column + offset) * channels + c), value)
            store(y, pixel * channels + c, clamped_leaky_relu(value, clamp))


@_helper
def _colour_row(
    step: Any, x: Floats, style: Floats, earlier: Floats, y: Floats, row: int, spare: Floats
) -> None:
    """One row of the picture [colour, y, x]: the earlier picture enlarged, plus this layer's colours."""
    size, inputs, half, clamp = step.size, step.inputs, step.size // 2, np.float32(step.clamp)
    near, far = np.float32(BLUR[1]), np.float32(BLUR[0])
    mixing, line = spare, advance(spare, inputs)
    for colour in range(step.outputs):
        for index in range(inputs):
            mixing[index] = floats_at(step.kernel)[colour * inputs + index] * style[index]
        target, bias = advance(y, (colour * size + row) * size), floats_at(step.bias)[colour]
        for column in range(size):
            target[column] = _dot(advance(x, (row * size + column) * inputs), mixing, inputs)
        for column in range(size):
            target[column] = min(max(target[column] + bias, -clamp), clamp)
        if step.earlier < 0:
            continue
        nearest, other = advance(earlier, (colour * half + row // 2) * half), row % 2 * 2 - 1
        has_other = 0 <= row // 2 + other < half
        line[0] = line[half + 1] = 0
        for column in range(half):
            line[column + 1] = near * nearest[column]
            if has_other:
                line[column + 1] += far * nearest[other * half + column]
        for column in range(half):
            target[2 * column] += near * line[column + 1] + far * line[column]
            target[2 * column + 1] += near * line[column + 1] + far * line[column + 2]


@_helper
def _run(steps: Any, w: Any, workspace: Any, scratch: Any, part: int, parts: int) -> None:
    """Does one of `parts` equal shares of each step, for w [count, rows, w_dim].

    With several parts, all must finish a step before any starts the next.
    """
    count, rows, w_dim = w.shape
    memory, styles = floats_at(workspace.ctypes.data), floats_at(scratch.ctypes.data)
    for step in steps:
        size, inputs, outputs = step.size, step.inputs, step.outputs
        x, y = advance(memory, step.source * count), advance(memory, step.target * count)
        spare = advance(styles, count * (inputs + outputs + LANES) // LANES * LANES)
        if step.kind == SMOOTH:
            size_out = size // DOUBLED_TILE * 2 * TILE
            for line in range(count * size_out * part // parts, count * size_out * (part + 1) // parts):
                picture, row = divmod(line, size_out)
                target = advance(y, picture * size_out * size_out * outputs)
                _smooth_row(step, advance(x, picture * size * size * outputs), target, row, spare)
            continue
        for picture in range(count):
            row_of_w = advance(floats_at(w.ctypes.data), (picture * rows + step.row) * w_dim)
            _modulate(step, row_of_w, w_dim, advance(styles, picture * (inputs + outputs)), spare)
        if step.kind == TO_RGB:
            for line in range(count * size * part // parts, count * size * (part + 1) // parts):
                picture, row = divmod(line, size)
                source, target = (
                    advance(x, picture * size * size * inputs),
                    advance(y, picture * outputs * size * size),
                )
                earlier = advance(memory, step.earlier * count + picture * outputs * size * size // 4)
                _colour_row(
                    step, source, advance(styles, picture * (inputs + outputs)), earlier, target, row, spare
                )
        else:
            tiles = count * (size // TILE) ** 2
            _convolve(step, x, styles, y, tiles * part // parts, tiles * (part + 1) // parts, spare)


def _cached_entry() -> Any:
    """Numba notices changes only to this file and to a closure, so a closure holds a hash of the rest."""
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    version = hashlib.sha256(sources + repr(BLUR).encode()).digest()

    @njit(nogil=True, cache=True)
    def run(steps: Any, w: Any, workspace: Any, scratch: Any, part: int, parts: int) -> None:
        _ = version
        _run(steps, w, workspace, scratch, part, parts)

    return run


run = _cached_entry()
