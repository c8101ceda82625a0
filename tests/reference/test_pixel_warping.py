import numpy as np
import pytest
from scipy.ndimage import affine_transform, geometric_transform, map_coordinates

from opconform.reference import remap, warp_affine, warp_perspective

rng = np.random.default_rng(0)
X = rng.normal(size=(4, 5))
MATRIX = np.array([[0.9, 0.4, -1.2], [-0.3, 1.1, 0.7], [0.05, -0.02, 1.1]])
BORDERS = dict(
    constant="grid-constant", replicate="nearest", wrap="grid-wrap", reflect="reflect", reflect_101="mirror"
)


@pytest.mark.parametrize(("mode", "order"), [("nearest", 0), ("bilinear", 1)])
@pytest.mark.parametrize("border", BORDERS)
def test_remap_matches_scipy(mode, order, border):
    points = rng.uniform(-9, 14, (6, 7, 2))
    expected = map_coordinates(X, [points[..., 1], points[..., 0]], order=order, mode=BORDERS[border], cval=2)
    result = remap(X[None, None], points[None], mode=mode, border=border, fill=2.0)
    np.testing.assert_allclose(result[0, 0], expected, atol=1e-13)


def test_warp_affine_matches_scipy():
    expected = affine_transform(X.T, MATRIX[:2], output_shape=(6, 3), order=1, mode="nearest").T
    np.testing.assert_allclose(warp_affine(X[None, None], MATRIX[None, :2], size=(3, 6))[0, 0], expected)


def test_warp_perspective_matches_scipy():
    def source(pixel):
        x, y, z = MATRIX @ [*pixel[::-1], 1]
        return y / z, x / z

    expected = geometric_transform(X, source, (3, 6), order=1, mode="nearest")
    np.testing.assert_allclose(warp_perspective(X[None, None], MATRIX[None], size=(3, 6))[0, 0], expected)
