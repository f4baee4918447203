"""What the convolutional networks share in training: layers, the loop, and the stored form."""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
import torch
from torch import nn

ANSWERS = Path(__file__).parents[1] / "tests" / "network-answers"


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


def half_precision(wanted: bool = True) -> torch.autocast:
    """Twice as fast on processors that have it, and far slower on the others."""
    is_fast = torch.cpu.get_capabilities().get("avx512_bf16", False)
    return torch.autocast("cpu", torch.bfloat16, enabled=wanted and is_fast)


def layer(inputs: int, outputs: int, side: int = 3, stride: int = 1, dilation: int = 1):
    convolution = nn.Conv2d(
        inputs, outputs, side, stride, side // 2 * dilation, dilation, bias=False
    )
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Muon(torch.optim.Optimizer):
    """Steps along orthogonalised momentum (Jordan, 2024). PyTorch's own takes no convolutions."""

    def __init__(self, weights: list[nn.Parameter]) -> None:
        super().__init__(weights, {"lr": 0.0})

    @torch.no_grad()
    def step(self) -> None:
        (group,) = self.param_groups
        for weight in group["params"]:
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(weight))
            way = weight.grad.lerp(momentum.lerp_(weight.grad, 0.07), 0.93).flatten(1)
            way = (way / (way.norm() + 1e-9)).bfloat16()
            for _ in range(4):  # Newton and Schulz's iteration
                square = way @ way.T
                way = 3.4445 * way + (2.0315 * square @ square - 4.775 * square) @ way
            size = 0.2 * group["lr"] * way.shape[1] ** 0.5
            weight.mul_(1 - 0.05 * group["lr"]).sub_(way.view(weight.shape), alpha=size)


def fit(
    net: nn.Module,
    next_losses: Callable[[int], torch.Tensor],
    steps: int,
    rate: float = 5e-3,
    orthogonal: bool = False,
) -> None:
    net.to(memory_format=torch.channels_last).train()
    wide = {w for w in net.parameters() if orthogonal and w.ndim > 1 and w[0].numel() > 100}
    plain = [each for each in net.parameters() if each not in wide]
    optimisers = [torch.optim.AdamW(plain, weight_decay=0.05, fused=True)]
    optimisers += [Muon([each for each in net.parameters() if each in wide])] if wide else []
    schedules = [
        torch.optim.lr_scheduler.OneCycleLR(each, rate, steps, pct_start=0.03, cycle_momentum=False)
        for each in optimisers
    ]
    recent = []
    for step in range(1, steps + 1):
        losses = next_losses(step)
        net.zero_grad()
        losses.sum().backward()
        nn.utils.clip_grad_norm_(net.parameters(), 3)
        for each in (*optimisers, *schedules):
            each.step()
        recent.append(losses.detach().numpy())
        if step % 200 == 0:
            mean = np.mean(recent[-200:], axis=0).round(3)
            print(f"step {step}: losses {mean}, {time.process_time():.0f} s", flush=True)
    net.eval()


def export(
    net: nn.Module, path: Path, free: tuple[int, ...] = (), **shapes: tuple[int, ...]
) -> None:
    """Store as ONNX, with inputs of these names and shapes, whose `free` axes may be any length.

    PyTorch's answer to one input is kept too, so that a test can hold the product to it.
    """
    inputs = {name: torch.rand(shape) for name, shape in shapes.items()}
    torch.onnx.export(
        net.eval(),
        tuple(inputs.values()),
        path,
        input_names=list(inputs),
        dynamic_axes={name: {axis: f"{name}{axis}" for axis in free} for name in inputs},
        dynamo=False,  # the newer exporter writes operators that OpenCV lacks
    )
    if path.parent.name == "resources":
        answer = net(*inputs.values()).detach()
        np.savez_compressed(ANSWERS / path.stem, answer=answer, **inputs)
