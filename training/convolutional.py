"""What the convolutional networks share in training: layers, the loop, and the stored form."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn


def read_options(parser: argparse.ArgumentParser, default_steps: int) -> argparse.Namespace:
    """Read the command line, and set up a repeatable run on one core."""
    parser.add_argument("data", type=Path, help="the folder of research data")
    parser.add_argument("--fonts", type=Path, default=Path("/usr/share/fonts"))
    parser.add_argument("--steps", type=int, default=default_steps)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    cv2.setNumThreads(1)
    return parser.parse_args()


def layer(inputs: int, outputs: int, side: int = 3, stride: int = 1, dilation: int = 1):
    convolution = nn.Conv2d(
        inputs, outputs, side, stride, side // 2 * dilation, dilation, bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def fit(
    net: nn.Module, next_losses: Callable[[int], torch.Tensor], steps: int, rate: float = 5e-3
) -> None:
    net.to(memory_format=torch.channels_last).train()
    optimiser = torch.optim.AdamW(net.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rate, total_steps=steps, pct_start=0.1
    )
    recent = []
    for step in range(1, steps + 1):
        losses = next_losses(step)
        optimiser.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 3)
        optimiser.step()
        schedule.step()
        recent.append(losses.detach().numpy())
        if step % 200 == 0:
            mean = np.mean(recent[-200:], axis=0).round(3)
            print(f"step {step}: losses {mean}, {time.process_time():.0f} s", flush=True)
    net.eval()


def store(net: nn.Module, path: Path) -> None:
    """Store each layer, its normalisation folded in, as `sigapp.imaging.network` reads."""
    arrays = {}
    for key, module in net.named_children():
        if isinstance(module, nn.Sequential):
            module = nn.utils.fuse_conv_bn_eval(module[0], module[1])
        weight = module.weight.detach().numpy()
        arrays[key] = weight.transpose(2, 3, 1, 0) if weight.ndim == 4 else weight.T
        arrays[f"{key}_bias"] = module.bias.detach().numpy()
    halves = {key: np.ascontiguousarray(array, np.float16) for key, array in arrays.items()}
    np.savez(path, **halves)
