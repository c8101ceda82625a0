import numpy as np
import pytest
from oracles import gradient
from scipy.signal import convolve, convolve2d, correlate, correlate2d

from opconform.reference import (
    conv1d,
    conv2d,
    conv3d,
    conv_transpose1d,
    conv_transpose2d,
    conv_transpose3d,
    local_conv2d,
)

GEOMETRIES = [
    dict(stride=(1, 1), padding=(0, 0), dilation=(1, 1)),
    dict(stride=(2, 3), padding=(1, 0), dilation=(1, 1)),
    dict(stride=(1, 2), padding=(2, 1), dilation=(2, 3)),
]


def stretched(plane, steps):
    result = np.zeros([(n - 1) * step + 1 for n, step in zip(plane.shape, steps, strict=True)])
    result[tuple(np.s_[::step] for step in steps)] = plane
    return result


@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_conv2d_matches_scipy(geometry, groups):
    rng = np.random.default_rng(0)
    x, weight, bias = (
        rng.normal(size=(2, 3 * groups, 7, 8)),
        rng.normal(size=(4, 3, 3, 2)),
        rng.normal(size=4),
    )
    result = conv2d(x, weight, bias, groups=groups, **geometry)
    padded = np.pad(x, [(0, 0), (0, 0), *((p, p) for p in geometry["padding"])])
    for image, output in np.ndindex(2, 4):
        planes = padded[image].reshape(groups, 3, *padded.shape[2:])[output * groups // 4]
        filters = [stretched(kernel, geometry["dilation"]) for kernel in weight[output]]
        dense = sum(correlate2d(*pair, mode="valid") for pair in zip(planes, filters, strict=True))
        expected = dense[:: geometry["stride"][0], :: geometry["stride"][1]] + bias[output]
        np.testing.assert_allclose(result[image, output], expected, atol=1e-12)


@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_conv_transpose2d_matches_scipy(geometry, groups):
    rng = np.random.default_rng(0)
    x, weight = rng.normal(size=(1, 4, 5, 4)), rng.normal(size=(4, 3, 3, 2))
    extra, (top, left) = (0, geometry["stride"][1] - 1), geometry["padding"]
    result = conv_transpose2d(x, weight, output_padding=extra, groups=groups, **geometry)
    for group, output in np.ndindex(groups, 3):
        full = sum(
            convolve2d(
                stretched(x[0, c], geometry["stride"]), stretched(weight[c, output], geometry["dilation"])
            )
            for c in np.arange(4).reshape(groups, -1)[group]
        )
        expected = np.pad(full, [(0, e) for e in extra])[top : -top or None, left : -left or None]
        np.testing.assert_allclose(result[0, 3 * group + output], expected, atol=1e-12)


def test_same_padding_puts_the_odd_pixel_last():
    x, weight = np.array([[[[1.0, 2, 3]]]]), np.array([[[[10.0, 1]]]])
    assert conv2d(x, weight, padding="same").ravel().tolist() == [12, 23, 30]
    assert conv2d(x, weight, padding="same", dilation=2).ravel().tolist() == [2, 13, 20]


def test_worked_gradient():
    x, weight, grad = np.array([[[[1.0, 2, 3]]]]), np.array([[[[10.0, 1]]]]), np.array([[[[1.0, 2]]]])
    found = gradient(conv2d)(grad, x, weight, stride=1, padding=0, dilation=1)
    assert [part.ravel().tolist() for part in found] == [[10, 21, 2], [5, 8], [3]]


def test_output_padding_must_be_below_the_stride_or_the_dilation():
    with pytest.raises(ValueError, match="output_padding"):
        conv_transpose2d(np.ones((1, 1, 2, 2)), np.ones((1, 1, 2, 2)), stride=2, output_padding=2)


@pytest.mark.parametrize(
    ("forward", "transposed", "rank"), [(conv1d, conv_transpose1d, 1), (conv3d, conv_transpose3d, 3)]
)
def test_other_ranks_match_scipy(forward, transposed, rank):
    rng = np.random.default_rng(0)
    x, weight = rng.normal(size=(6, 5, 7)[:rank]), rng.normal(size=(3, 2, 2)[:rank])
    operands, geometry = (x[None, None], weight[None, None]), dict(stride=2, padding=1, dilation=2)
    kernel = stretched(weight, [2] * rank)
    expected = correlate(np.pad(x, 1), kernel, mode="valid")[(np.s_[::2],) * rank]
    np.testing.assert_allclose(forward(*operands, **geometry)[0, 0], expected, atol=1e-12)
    expected = convolve(stretched(x, [2] * rank), kernel)[(np.s_[1:],) * rank]
    np.testing.assert_allclose(
        transposed(*operands, output_padding=1, **geometry)[0, 0], expected, atol=1e-12
    )


def test_local_conv2d_matches_a_loop():
    rng = np.random.default_rng(0)
    x, weight = rng.normal(size=(1, 2, 4, 5)), rng.normal(size=(3, 2, 4, 2, 3, 2))
    padded, result = (
        np.pad(x[0], [(0, 0), (1, 1), (0, 0)]),
        local_conv2d(x, weight, stride=(2, 1), padding=(1, 0)),
    )
    for o, r, c in np.ndindex(3, 2, 4):
        assert result[0, o, r, c] == pytest.approx(
            (padded[:, 2 * r : 2 * r + 3, c : c + 2] * weight[o, r, c]).sum()
        )
