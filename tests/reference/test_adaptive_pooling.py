import itertools
import math

import numpy as np
import pytest

from opconform import reference


@pytest.mark.parametrize("rank", [1, 2, 3])
@pytest.mark.parametrize(("kind", "reduce"), [("avg", np.mean), ("max", np.max)])
def test_matches_a_loop(kind, reduce, rank):
    x, counts = np.random.default_rng(0).normal(size=(7, 2, 6)[:rank]), (3, 5, 4)[:rank]
    axes = [
        [slice(math.floor(i * n / count), math.ceil((i + 1) * n / count)) for i in range(count)]
        for n, count in zip(x.shape, counts, strict=True)
    ]
    expected = np.reshape([reduce(x[box]) for box in itertools.product(*axes)], counts)
    pool = getattr(reference, f"adaptive_{kind}_pool{rank}d")
    np.testing.assert_allclose(pool(x[None, None], output_size=counts)[0, 0], expected, atol=1e-14)


def test_strided_bins_are_equally_long():
    x = np.arange(5.0).reshape(1, 1, 1, 5)
    assert reference.adaptive_avg_pool2d(x, output_size=(None, 3)).ravel().tolist() == [0.5, 2, 3.5]
    assert reference.adaptive_avg_pool2d(x, output_size=(None, 3), bins="strided").ravel().tolist() == [
        1,
        2,
        3,
    ]
