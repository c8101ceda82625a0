"""Runs in PyTorch's environment, and prints the examples per CPU-second of a plain Hypothesis test."""

import sys
import time

import numpy as np
import torch

sys.path.append(sys.argv[1])
from hypothesis import given, settings
from hypothesis.extra.numpy import array_shapes, arrays

PAIRS = [
    (torch.abs, np.abs),
    (lambda x: x + x, lambda x: x + x),
    (torch.exp, np.exp),
    (torch.sum, np.sum),
    (torch.min, np.min),
    (lambda x: x @ x.T, lambda x: x @ x.T),
    (lambda x: torch.sort(x).values, np.sort),
    (lambda x: torch.cat([x, x]), lambda x: np.concatenate([x, x])),
]
examples = []


@settings(max_examples=200, database=None, deadline=None, derandomize=True)
@given(x=arrays("float32", array_shapes(min_dims=2, max_dims=2), elements=dict(min_value=-8, max_value=8)))
def test(ours, theirs, x):
    examples.append(x.size)
    np.testing.assert_allclose(ours(torch.from_numpy(x)).numpy(), theirs(x), rtol=1e-4, atol=1e-3)


torch.set_num_threads(1)
start = time.process_time()
for pair in PAIRS:
    test(*pair)
print(len(examples) / (time.process_time() - start), np.median(examples))
