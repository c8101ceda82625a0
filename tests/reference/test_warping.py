import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from opconform.reference import affine_grid, deform_conv2d, grid_sample, interpolate

rng = np.random.default_rng(0)


@pytest.mark.parametrize("shape", [(4, 5), (3, 4, 5)])
@pytest.mark.parametrize(("mode", "order"), [("nearest", 0), ("bilinear", 1)])
@pytest.mark.parametrize("padding_mode", ["zeros", "border", "reflection"])
@pytest.mark.parametrize("align_corners", [False, True])
def test_grid_sample_matches_scipy(shape, mode, order, padding_mode, align_corners):
    x, grid, lengths = rng.normal(size=shape), rng.uniform(-3, 3, (*shape, len(shape))), np.array(shape)
    shares = (grid[..., ::-1] + 1) / 2
    pixels = shares * (lengths - 1) if align_corners else shares * lengths - 0.5
    border = dict(
        zeros="grid-constant", border="nearest", reflection="mirror" if align_corners else "reflect"
    )
    expected = map_coordinates(x, np.moveaxis(pixels, -1, 0), order=order, mode=border[padding_mode])
    result = grid_sample(
        x[None, None], grid[None], mode=mode, padding_mode=padding_mode, align_corners=align_corners
    )
    np.testing.assert_allclose(result[0, 0], expected, atol=1e-13)


@pytest.mark.parametrize("align_corners", [False, True])
def test_bicubic_sampling_of_the_identity_resizes(align_corners):
    x, options = rng.normal(size=(1, 2, 4, 5)), dict(mode="bicubic", align_corners=align_corners)
    grid = affine_grid(np.eye(2, 3)[None], size=(1, 2, 7, 3), align_corners=align_corners)
    result = grid_sample(x, grid, padding_mode="border", **options)
    np.testing.assert_allclose(result, interpolate(x, size=(7, 3), **options), atol=1e-13)


def test_worked_affine_grid():
    grid = affine_grid(np.array([[[2.0, 0, 1], [0, 4, 0]]]), size=(1, 1, 2, 2))
    assert grid.reshape(4, 2).tolist() == [[0, -2], [2, -2], [0, 2], [2, 2]]


def test_deform_conv2d_matches_a_loop():
    shapes = (1, 4, 5, 4), (1, 16, 3, 2), (2, 2, 2, 2), (1, 8, 3, 2)
    x, offset, weight, mask = (rng.normal(size=shape) for shape in shapes)
    expected = np.zeros((2, 3, 2))
    for c, i, j, row, column in np.ndindex(4, 2, 2, 3, 2):
        tap = c // 2 * 4 + 2 * i + j
        point = offset[0, 2 * tap : 2 * tap + 2, row, column] + [2 * row + i - 1, column + 2 * j]
        sample = map_coordinates(x[0, c], point[:, None], order=1, mode="grid-constant").item()
        expected[c // 2, row, column] += weight[c // 2, c % 2, i, j] * mask[0, tap, row, column] * sample
    result = deform_conv2d(x, offset, weight, mask=mask, stride=(2, 1), padding=(1, 0), dilation=(1, 2))
    np.testing.assert_allclose(result[0], expected, atol=1e-13)
