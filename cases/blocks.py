"""Building blocks of vision models."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from opconform.cases import _blocks_accuracy as accuracy
from opconform.cases.kit import EXTREME, NON_FINITE, Args, Conditioned, Draw, Exact, Ulps, bad_length, op
from opconform.cases.kit.values import FLOAT_KINDS, INTEGER_KINDS, Shape
from opconform.reference import blocks as reference
from opconform.reference._convolution_windows import Pair, pair
from opconform.reference.base import Array

_DTYPES = ("float32", "float64")
_MODERATE: dict[str, Any] = dict(dtypes=_DTYPES, without=(*NON_FINITE, *EXTREME))
_EVERY_KIND = (*FLOAT_KINDS, *INTEGER_KINDS)
# Only in faint maps does it show where, and whether, eps is added.
_FAINTNESS = dict(eps=[1e-6, 1e-3], scale=[1.0, 2.0**-10])


def _image_shape(d: Draw, *, fewest: int = 1, most: Sequence[int] = (40, 70, 300, 5000)) -> Shape:
    return d.dims(4, least=(fewest, 1, 1, 1), most=most)


def _images(d: Draw, shape: Shape, scale: float) -> Array:
    return d.cast(d.array(shape) * scale)


@op(
    reference.filter_response_norm,
    Conditioned(ulps=4, terms=accuracy.map_size, magnitude=accuracy.response_terms),
    gradient_accuracy=Conditioned(terms=accuracy.channel_size, magnitude=accuracy.response_gradient_terms),
    options=_FAINTNESS,
    undefined_gradient=accuracy.response_at_threshold,
    rejects=bad_length("weight"),
    **_MODERATE,
)
def filter_response_norm(d: Draw, eps: float, scale: float) -> Args:
    shape = _image_shape(d)
    x, (weight, bias, tau) = _images(d, shape, scale), (d.array(shape[1:2]) for _ in range(3))
    # A threshold far above the bias would hide the whole channel.
    return dict(
        x=x, weight=weight, bias=bias, tau=d.cast(np.minimum(tau, bias + np.abs(weight) / 2)), eps=eps
    )


@op(
    reference.subspace_projection,
    Conditioned(ulps=4, terms=accuracy.map_size, magnitude=accuracy.projection_terms),
    gradient_accuracy=Conditioned(terms=accuracy.map_size, magnitude=accuracy.projection_gradient_terms),
    options=dict(rank=[3, 1, 16]),
    longdouble=False,
    valid=lambda basis, **_: bool((accuracy.gram_condition(basis) < 1e3).all()),
    domain="a well-conditioned basis",
    rejects=bad_length("basis"),
    **_MODERATE,
)
def subspace_projection(d: Draw, rank: int) -> Args:
    batch, _, height, width = shape = _image_shape(d, most=(9, 40, 70, 1100))
    rank = min(rank, max(height * width // 2, 1))
    orthonormal = np.linalg.qr(d.rng.normal(size=(batch, height * width, rank)))[0].swapaxes(1, 2)
    # Mixed and scaled, so that the maps are far from orthonormal and yet independent.
    mixing = np.eye(rank) + d.rng.uniform(-0.5, 0.5, (batch, rank, rank)) / np.sqrt(rank)
    basis = 2 ** d.rng.uniform(-2, 4, (batch, rank, 1)) * mixing @ orthonormal
    return dict(x=d.array(shape), basis=d.cast(basis.reshape(batch, rank, height, width)))


@op(
    reference.min_max_normalize,
    Conditioned(ulps=4, scale=1),
    gradient_accuracy=Conditioned(terms=accuracy.map_size, magnitude=accuracy.range_gradient_terms),
    options=_FAINTNESS,
    undefined_gradient=accuracy.tied_extremes,
    **_MODERATE,
)
def min_max_normalize(d: Draw, eps: float, scale: float) -> Args:
    return dict(x=_images(d, _image_shape(d), scale), eps=eps)


@op(
    reference.pad_to_multiple,
    Exact(),
    dtypes=_DTYPES,
    options=dict(multiple=[32, 3], value=[0.0, -1.5]),
    rejects={"the multiple is zero": lambda **_: dict(multiple=0)},
)
def pad_to_multiple(d: Draw, multiple: int, value: float) -> Args:
    *outer, height, width = _image_shape(d, most=(3, 3, 300, 1100))
    size = [n if d.integer(0, 3) else -(-n // multiple) * multiple for n in (height, width)]
    return dict(x=d.array((*outer, *size)), multiple=multiple, value=value)


@op(
    reference.make_grid,
    Ulps(scale=1),
    options=dict(nrow=[8, 3, 1], padding=[2, 0], normalize=[False, True], pad_value=[0.0, 0.75]),
    rejects={"there are no columns": lambda x, **_: dict(nrow=0) if len(x) > 1 else None},
    **_MODERATE,
)
def make_grid(d: Draw, **options: Any) -> Args:
    count, height, width = d.dims(3, least=1, most=(70, 70, 1100))
    count += d.choice([0, 0, 7]) if height * width < 100 else 0
    return dict(x=d.array((count, d.choice([3, 1, 3, 2]), height, width)), **options)


@op(
    reference.click_distance_maps,
    Ulps(8, scale=1),
    dtypes=_DTYPES,
    without=_EVERY_KIND,
    options=dict(use_disks=[False, True], norm_radius=[5.0, 2.5], spatial_scale=[1.0, 0.5], step=[1.0, 0.25]),
    # On quarter pixels the squared distances are exact, and so is the edge of a disk.
    valid=lambda points, **_: bool((points * 4 % 1 == 0).all() and (np.abs(points) < 400).all()),
    domain="points on a quarter-pixel grid, within 400 pixels of the origin",
    rejects={"the clicks are odd in number": lambda points, **_: dict(points=points[:, 1:].copy())},
)
def click_distance_maps(d: Draw, step: float, **options: Any) -> Args:
    batch, clicks, height, width = d.dims(4, least=1, most=(5, 24, 70, 140))
    size = (height + d.integer(0, 8), width + d.integer(0, 8))
    extent = np.array([*size, clicks]) / options["spatial_scale"]
    points = np.floor(d.rng.uniform(-1, extent + 1, (batch, 2 * clicks, 3)) / step) * step
    return dict(points=d.cast(np.where(d.mask((batch, 2 * clicks, 1)), points, -1)), size=size, **options)


def _labelled(d: Draw, shape: Shape) -> Args:
    """Ids need not be consecutive, and a label may be none of them."""
    ids = d.choice([(0, 1), (0, 1, 2), (0, 2, 5), (1,)])
    labels = d.rng.choice([*ids, *ids, -1], shape)
    if d.integer(0, 4):
        labels.flat[d.rng.permutation(labels.size)[: len(ids)]] = ids
    return dict(labels=labels, object_ids=np.array(ids))


_MATCHING: dict[str, Any] = dict(
    accuracy=Conditioned(ulps=4, terms=accuracy.embedding_depth, magnitude=accuracy.distance_terms),
    gradient_accuracy=Conditioned(terms=accuracy.embedding_depth, magnitude=accuracy.distance_gradient_terms),
    undefined_gradient=accuracy.tied_neighbors,
    rejects={
        "the depths differ": lambda query, **_: dict(query=np.tile(query, 2)) if query.shape[-1] > 1 else None
    },
    **_MODERATE,
)


@op(reference.masked_nearest_neighbor_features, options=dict(k=[1, 2, 5]), **_MATCHING)
def masked_nearest_neighbor_features(d: Draw, k: int) -> Args:
    queries, depth, references = d.dims(3, least=1, most=(300, 140, 1100))
    references += d.choice([0, 4, 12])
    embeddings = dict(reference=d.array((references, depth)), query=d.array((queries, depth)))
    return dict(embeddings, **_labelled(d, (references,)), k=k)


@op(reference.local_nearest_neighbor_features, options=dict(max_distance=[12, 1, 2]), **_MATCHING)
def local_nearest_neighbor_features(d: Draw, max_distance: int) -> Args:
    shape = d.dims(3, least=1, most=(21, 21, 70))
    scale = 2.0 ** -(shape[2].bit_length() // 2)  # or the sigmoid would saturate
    embeddings = dict(reference=_images(d, shape, scale), query=_images(d, shape, scale))
    return dict(embeddings, **_labelled(d, shape[:2]), max_distance=max_distance)


@op(
    reference.rough_roi_mask,
    Exact(signed_zero=False),
    dtypes=("int32", "int64", "float32"),
    without=_EVERY_KIND,
    options=dict(margin=[20, 3, 0], scribbles=[2, 1, 6]),
)
def rough_roi_mask(d: Draw, margin: int, scribbles: int) -> Args:
    batch, *size = d.dims(3, least=1, most=(9, 300, 1100))
    height, width = (n + d.choice([3 * margin, margin, 0]) for n in size)
    scribbled = d.rng.random((batch, 1, height, width)) < scribbles / (height * width)
    return dict(
        labels=d.cast(np.where(scribbled, d.rng.integers(4, size=scribbled.shape), -1)), margin=margin
    )


def _explained_convolution(d: Draw, stride: Pair, padding: Pair, **options: Any) -> Args:
    batch, inputs, outputs, *extra = d.dims(5, least=1, most=(5, 40, 40, 40, 140))
    kernel = d.choice([(3, 3), (1, 1), (2, 3)])
    size = [n + k - 1 for n, k in zip(extra, kernel, strict=True)]
    axes = zip(extra, pair(stride, 1), pair(padding, 0), strict=True)
    counts = [(n - 1 + 2 * p) // s + 1 for n, s, p in axes]
    x, weight = d.array((batch, inputs, *size)), d.array((outputs, inputs, *kernel))
    if d.boolean():  # as after a ReLU
        x = np.maximum(x, 0)
    relevance = d.array((batch, outputs, *counts))
    return dict(x=x, weight=weight, relevance=relevance, stride=stride, padding=padding, **options)


_GEOMETRY: dict[str, Any] = dict(stride=[1, 2, (1, 3)], padding=[0, 1, (0, 1)])
_RELEVANCE: dict[str, Any] = dict(rejects=bad_length("weight", 1), **_MODERATE)

lrp_alpha_beta = op(
    reference.lrp_alpha_beta,
    Conditioned(ulps=4, terms=accuracy.connection_count, magnitude=accuracy.alpha_beta_terms),
    options=dict(_GEOMETRY, alpha=[1.0, 2.0]),
    **_RELEVANCE,
)(_explained_convolution)
lrp_bounded_input = op(
    reference.lrp_bounded_input,
    Conditioned(ulps=4, terms=accuracy.connection_count, magnitude=accuracy.bounded_input_terms),
    options=_GEOMETRY,
    **_RELEVANCE,
)(_explained_convolution)
