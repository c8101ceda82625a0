"""Runs in PyTorch's environment, and prints warm OpInfo's checked samples per CPU-second."""

import sys
import time

import torch

sys.path.append(sys.argv[1])
from torch.testing._internal.common_methods_invocations import op_db
from torch.testing._internal.common_utils import TestCase

NAMES = {"abs", "add", "exp", "sum", "min", "matmul", "sort", "cat"}
OPS, TEST = [op for op in op_db if op.name in NAMES and op.ref], TestCase()


def rate() -> float:
    start, count = time.process_time(), 0
    for op in OPS * 10:
        for sample in op.sample_inputs("cpu", torch.float32):
            TEST.compare_with_reference(op, op.ref, sample, exact_dtype=False)
            count += 1
    return count / (time.process_time() - start)


torch.set_num_threads(1)
print(max(rate() for _ in range(6)), *(op.name for op in OPS))
