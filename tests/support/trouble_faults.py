"""Planted in PyTorch to provoke what a real framework does only by accident."""

import os
import signal
import time
from pathlib import Path

import torch
from planting import fault

_damage = []


@fault("tanh", "torch.tanh")
def crash_on_negative_zero(real, x):
    if x.dtype == torch.float32 and ((x == 0) & x.signbit()).any():
        os.kill(os.getpid(), signal.SIGSEGV)
    return real(x)


@fault("tanh", "torch.tanh")
def crash_in_backward(real, x):
    y = real(x)
    if y.requires_grad and x.ndim == 0:
        y.register_hook(lambda grad: os.kill(os.getpid(), signal.SIGBUS))
    return y


@fault("tanh", "torch.tanh")
def hang_on_six_axes(real, x):
    if x.ndim == 6:
        time.sleep(1000)
    return real(x)


@fault("tanh", "torch.tanh")
def hang_always(real, x):
    Path("hanging").touch()
    time.sleep(1000)


@fault("tanh", "torch.tanh")
def empty_input_damages_later_calls(real, x):
    _damage.extend([x] * (x.numel() == 0 or bool(_damage)))
    if len(_damage) > 20:
        os.kill(os.getpid(), signal.SIGABRT)
    return real(x)


@fault("tanh", "torch.tanh")
def empty_input_leaves_a_wrong_scale(real, x):
    _damage.extend([x] * (x.numel() == 0))
    return real(x) * (2 if _damage else 1)


@fault("tanh", "torch.tanh")
def killed_from_outside_once(real, x):
    _damage.append(x)
    if len(_damage) == 30 and not (mark := Path(os.environ["PLANTED_SWITCH"] + "-killed")).exists():
        mark.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return real(x)


@fault("tanh", "torch.tanh")
def noisy_on_stdout(real, x):
    print("\x00garbage {")
    return real(x)


@fault("tanh", "torch.tanh")
def wrong_above_two(real, x):
    return real(x) * torch.where(x > 2, 1.5, 1).to(x.dtype)


@fault("sigmoid", "torch.sigmoid")
def wrong_below_minus_two(real, x):
    return real(x) * torch.where(x < -2, 1.5, 1).to(x.dtype)


@fault("subtract", "torch.sub")
def subtract_is_wrong_on_matrices(real, a, b):
    return real(a, b) + (a.ndim == 2)
