"""Runs small convolutional networks, each layer as one matrix product."""

from functools import cache

import numpy as np

from sigapp.arrays import Arrays, Floats, kernel
from sigapp.assets import resource


@cache
def weights(name: str) -> Arrays:
    """The layers of `resources/NAME.npz`, which stores them at half precision."""
    with np.load(resource(f"{name}.npz")) as stored:
        return {key: stored[key].astype(np.float32) for key in stored.files}


def convolve(net: Arrays, layer: str, image: Floats, stride: int = 1, dilation: int = 1) -> Floats:
    """A zero-padded convolution of rows x columns x channels, followed by a rectifier."""
    side = len(net[layer])  # its shape is rows x columns x channels in x channels out
    windows = _windows(np.ascontiguousarray(image, np.float32), side, stride, dilation)
    result = windows.reshape(-1, windows.shape[2]) @ net[layer].reshape(windows.shape[2], -1)
    _rectify(result, net[f"{layer}_bias"])
    return result.reshape(*windows.shape[:2], -1)


def dense(net: Arrays, layer: str, features: Floats) -> Floats:
    result: Floats = features @ net[layer].reshape(features.shape[-1], -1)
    result += net[f"{layer}_bias"]
    return result


def probability(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


@kernel
def _rectify(sums: Floats, bias: Floats) -> None:
    for place in range(len(sums)):
        for channel in range(len(bias)):
            sums[place, channel] = max(sums[place, channel] + bias[channel], np.float32(0))


@kernel
def _windows(image: Floats, side: int, stride: int, dilation: int) -> Floats:
    """What the layer sees from each place, laid out in a row."""
    height, width, channels = image.shape
    reach = side // 2 * dilation
    padded = np.zeros((height + 2 * reach, (width + 2 * reach) * channels), np.float32)
    for y in range(height):
        _copy(image[y].ravel(), 0, padded[y + reach], reach * channels, width * channels)
    rows, columns = -(-height // stride), -(-width // stride)
    windows = np.empty((rows, columns, side * side * channels), np.float32)
    source, target, filled = padded.ravel(), windows.ravel(), 0
    pieces, length = (1, side * channels) if dilation == 1 else (side, channels)
    for row in range(rows):
        for column in range(columns):
            for y in range(side):
                start = (row * stride + y * dilation) * padded.shape[1] + column * stride * channels
                for piece in range(pieces):
                    _copy(source, start + piece * dilation * channels, target, filled, length)
                    filled += length
    return windows


@kernel
def _copy(source: Floats, start: int, target: Floats, to: int, length: int) -> None:
    for offset in range(length):  # unsigned indices spare the check for negative ones
        target[np.uint64(to + offset)] = source[np.uint64(start + offset)]
