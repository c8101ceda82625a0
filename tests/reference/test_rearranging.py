import numpy as np
import pytest

from opconform import reference


def test_pixel_shuffle_matches_a_loop_and_unshuffle_undoes_it():
    x = np.arange(2 * 18 * 2 * 4).reshape(2, 18, 2, 4)
    result = reference.pixel_shuffle(x, upscale_factor=3)
    for n, c, row, column in np.ndindex(2, 2, 6, 12):
        assert result[n, c, row, column] == x[n, 9 * c + 3 * (row % 3) + column % 3, row // 3, column // 3]
    np.testing.assert_array_equal(reference.pixel_unshuffle(result, downscale_factor=3), x)


def test_channel_shuffle_interleaves_the_groups():
    assert reference.channel_shuffle(np.arange(6).reshape(1, 6, 1), groups=2).ravel().tolist() == [
        0,
        3,
        1,
        4,
        2,
        5,
    ]


def test_fold_matches_a_loop():
    x, padded = np.random.default_rng(0).normal(size=(1, 2 * 6, 3 * 2)), np.zeros((2, 6, 6))
    for (c, i, j, row, column), value in np.ndenumerate(x.reshape(2, 2, 3, 3, 2)):
        padded[c, 2 * row + i, column + 2 * j] += value
    result = reference.fold(
        x, output_size=(4, 6), kernel_size=(2, 3), dilation=(1, 2), padding=(1, 0), stride=(2, 1)
    )
    np.testing.assert_allclose(result[0], padded[:, 1:-1], atol=1e-14)


@pytest.mark.parametrize("rank", [1, 2, 3])
def test_unpooling_puts_each_value_at_its_index(rank):
    shape = (1, 1, *[1] * (rank - 1), 2)
    unpool = getattr(reference, f"max_unpool{rank}d")
    result = unpool(np.reshape([5.0, 7], shape), np.reshape([1, 2**rank], shape), kernel_size=2)
    assert result.shape == (1, 1, *[2] * (rank - 1), 4)
    assert {i: value for i, value in enumerate(result.ravel()) if value} == {1: 5, 2**rank: 7}
