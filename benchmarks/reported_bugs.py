"""Framework behaviour from public bug reports and from probing, as literal cases. The statuses are model-labelled."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from ml_dtypes import bfloat16
from numpy import float16, float32, float64, inf, int32, int64, nan, uint8


@dataclass(frozen=True)
class Report:
    name: str
    targets: tuple[str, ...]
    op: str
    args: dict[str, Any]
    source: str = "probing"
    aspect: str = "value"
    dtype: str | None = None
    layouts: dict[str, str] = field(default_factory=dict)


def ramp(*shape: int) -> np.ndarray:
    return np.arange(np.prod(shape), dtype=float32).reshape(shape)


rng = np.random.default_rng(0)
TORCH, OLD_TORCH = ("torch", "torch==2.4.1"), ("torch==2.4.1",)
PADDLE_2, PADDLE_3_0, PADDLE_3_3 = ("paddle==2.6.2",), ("paddle==3.0.0",), ("paddle",)
OLD_PADDLE, PADDLE = PADDLE_2 + PADDLE_3_0, PADDLE_2 + PADDLE_3_0 + PADDLE_3_3
MEGENGINE, CHAINER = ("megengine",), ("chainer",)
JAX, JX = ("jax",), "jax-ml/jax#"
PT, PD = "pytorch/pytorch#", "PaddlePaddle/Paddle#"
G = dict(aspect="gradient")

with_nan, nan_pair = dict(x=float32([1, nan, 3])), dict(x1=float32([nan, 2]), x2=float32([2, nan]))
infinite_window = dict(x=np.full((1, 1, 2, 2), -inf, float32), kernel_size=2)
nan_window = dict(x=float32([[[[1, nan], [2, 3]]]]), kernel_size=2)
wide_box = dict(x=ramp(1, 1, 1, 64), boxes=float32([[0, 0, 0, 56, 0]]), output_size=(1, 7))
narrow_box = dict(x=ramp(1, 1, 1, 32), boxes=float32([[0, 0, 0, 28, 0]]), output_size=(1, 7))
padded_window = dict(x=ramp(1, 1, 2, 2) + 1, kernel_size=2, stride=2, padding=1)

# fmt: off
BUGS = [
    Report("fmod-simd-nan", TORCH, "fmod", dict(x1=np.full(67, 5e30, float32), x2=np.full(67, 3e-12, float32)), PT + "193753"),
    Report("remainder-simd-nan", TORCH, "remainder", dict(x1=np.full(35, 7e300), x2=np.full(35, 3e-20)), PT + "193753"),
    Report("fmod-short-nan", ("torch",), "fmod", dict(x1=np.full(3, 5e30, float32), x2=np.full(3, 3e-12, float32)), PT + "193753"),
    Report("log-softmax-bf16-lastdim", TORCH, "log_softmax", dict(x=np.array([[0, -5.75]], bfloat16)), PT + "140222"),
    Report("log-softmax-half-innerdim", OLD_TORCH, "log_softmax", dict(x=float16(rng.uniform(-300, 300, (3, 2, 37))), axis=1), PT + "158310"),
    Report("mean-half-out", ("torch+out==2.4.1",), "mean", dict(x=float16([[1, 5], [3, 9]]), axis=0), PT + "134848"),
    Report("compiled-remainder", ("torch+compile",), "remainder", dict(x1=float32([3e15, 2.5] * 16), x2=float32([7, inf] * 16)), PT + "198057"),
    Report("compiled-avg-pool-ceil-grad", ("torch+compile",), "avg_pool2d", dict(x=np.ones((1, 1, 5, 5), float32), kernel_size=3, stride=3, ceil_mode=True), PT + "198119", **G),
    Report("arange-int64-fractional-end", OLD_TORCH, "arange", dict(start=0, stop=3.5), PT + "149097", dtype="int64"),
    Report("pad-int64-fill", TORCH, "pad", dict(x=int64([1]), pad=(0, 1), value=2**60 + 7), PT + "170798"),
    Report("max-pool-cl-negative-int", OLD_TORCH, "max_pool2d", dict(x=int64(-1 - ramp(1, 3, 4, 4)), kernel_size=2), PT + "109586", layouts=dict(x="channels_last")),
    Report("batch-norm-half-cl-grad", OLD_TORCH, "batch_norm", dict(x=float16(rng.random((4, 2, 160, 160))), running_mean=None, running_var=None, training=True), PT + "147303", layouts=dict(x="channels_last"), **G),
    Report("batch-norm-bf16-stats", TORCH, "batch_norm", dict(x=np.array([[[33, 33.25, 34]]], bfloat16), running_mean=None, running_var=None, training=True), PT + "140112"),
    Report("cross-entropy-half-mean", TORCH, "cross_entropy", dict(logits=np.zeros((2, 30, 12000), float16), labels=np.zeros((2, 12000), int64)), PT + "85791"),
    Report("pd-max-nan", PADDLE_2, "max", with_nan, PD + "70049"),
    Report("pd-min-nan", PADDLE_2, "min", with_nan, PD + "70049"),
    Report("pd-amax-nan", PADDLE_2, "amax", with_nan | dict(axis=0)),
    Report("pd-amin-nan", PADDLE_2, "amin", with_nan | dict(axis=0)),
    Report("pd-maximum-nan", OLD_PADDLE, "maximum", nan_pair, PD + "73693"),
    Report("pd-minimum-nan", OLD_PADDLE, "minimum", nan_pair, PD + "71933"),
    Report("pd-relu-nan", PADDLE, "relu", with_nan, PD + "79351"),
    Report("pd-logsoftmax-clip", PADDLE, "log_softmax", dict(x=float32([0, -100, -inf])), PD + "69859"),
    Report("pd-crossentropy-clip", PADDLE, "cross_entropy", dict(logits=float32([[90, 0]]), labels=int64([1])), PD + "54107"),
    Report("pd-crossentropy-ignore-mean", PADDLE_3_0 + PADDLE_3_3, "cross_entropy", dict(logits=rng.normal(size=(3, 4)), labels=int64([1, -100, 2])), PD + "76033"),
    Report("pd-crossentropy-smooth-ignore", PADDLE, "cross_entropy", dict(logits=rng.normal(size=(3, 4)), labels=int64([1, 0, 2]), ignore_index=0, label_smoothing=0.2)),
    Report("pd-bcelogits-posweight", PADDLE_2, "binary_cross_entropy_with_logits", dict(logits=float64([1, -2]), target=float64([0.3, 0.6]), pos_weight=float64([1, 2]), reduction="none"), PD + "54869"),
    Report("pd-bcelogits-posweight-grad", PADDLE_2, "binary_cross_entropy_with_logits", dict(logits=float64([1, -2]), target=float64([1, 0]), pos_weight=float64([3, 2]), reduction="none"), PD + "54869", **G),
    Report("pd-avgpool-ceil-window", PADDLE, "avg_pool2d", dict(x=ramp(1, 1, 4, 4), kernel_size=1, stride=2, ceil_mode=True, count_include_pad=False), PD + "51542"),
    Report("pd-maxpool-ceil-window", PADDLE, "max_pool2d", dict(x=ramp(1, 1, 3, 3), kernel_size=2, stride=2, padding=1, ceil_mode=True), PD + "51542"),
    Report("pd-avgpool-divisor-pad", PADDLE, "avg_pool2d", padded_window | dict(divisor_override=1, count_include_pad=False)),
    Report("pd-maxpool-neginf", PADDLE, "max_pool2d", infinite_window),
    Report("pd-maxpool-nan", PADDLE, "max_pool2d", nan_window),
    Report("pd-gather-axis1-grad", OLD_PADDLE, "take", dict(x=rng.normal(size=(2, 3)), indices=int64([2, 0]), axis=1), PD + "73317", **G),
    Report("pd-gather-0d-index-grad", PADDLE, "take", dict(x=rng.normal(size=(2, 3, 2)), indices=np.array(1), axis=1), PD + "79773", **G),
    Report("pd-getitem-none-advanced", PADDLE, "getitem", dict(x=ramp(3, 3, 2), key=(None, slice(None), int64([2, 0]))), PD + "79716"),
    Report("pd-getitem-negstep-advanced", PADDLE_3_3, "getitem", dict(x=ramp(3, 4), key=(slice(None, None, -1), int64([2, 0])))),
    Report("pd-getitem-negstep-oob", PADDLE_2, "getitem", dict(x=ramp(4), key=(slice(2, -9, -1),))),
    Report("pd-add-int64-scalar", PADDLE_2, "add", dict(x1=int64([0]), x2=2**24 + 1)),
    Report("pd-softplus-tail", PADDLE, "softplus", dict(x=float32([-20])), PD + "75363"),
    Report("pd-pad-f64-value", OLD_PADDLE, "pad", dict(x=float64([[[1]]]), pad=(1, 0), value=0.1), PD + "75970"),
    Report("pd-arange-bigint", PADDLE_2, "arange", dict(start=2**53 + 1, stop=2**53 + 4), PD + "70188", dtype="int64"),
    Report("pd-sum-empty", PADDLE_2, "sum", dict(x=ramp(2, 0), axis=1), PD + "70146"),
    Report("pd-mean-empty", OLD_PADDLE, "mean", dict(x=ramp(2, 0), axis=1), PD + "71961"),
    Report("pd-amax-empty-batch", OLD_PADDLE, "amax", dict(x=ramp(0, 3), axis=1), PD + "73333"),
    Report("pd-matmul-empty-batch", OLD_PADDLE, "matmul", dict(x1=ramp(0, 2, 1), x2=ramp(0, 1, 3)), PD + "73094"),
    Report("pd-matmul-empty-inner", OLD_PADDLE, "matmul", dict(x1=ramp(2, 0), x2=ramp(0, 3)), PD + "73094"),
    Report("unique-dim-nan", TORCH, "unique", dict(x=float32([5, nan, 3, nan, 3, 5, 4]), axis=0), PT + "95583"),
    Report("pd-unique-nan", OLD_PADDLE, "unique", dict(x=float32([2, nan, 1, 2])), PD + "73692"),
    Report("pd-putalong-mul-zero-grad", PADDLE, "scatter_reduce", dict(x=float64([0, 2, 3]), index=int64([0, 1]), src=float64([4, 5]), reduce="prod"), PD + "79717", **G),
    Report("pd-roipool-bin-edge", PADDLE, "roi_pool", wide_box, PD + "10700"),
    Report("mge-crossentropy-size1-axis", MEGENGINE, "cross_entropy", dict(logits=float32(rng.normal(size=(2, 3, 1))), labels=int64([[0], [2]]), reduction="none")),
    Report("mge-logsoftmax-offset", MEGENGINE, "log_softmax", dict(x=float32([[1e8, 1e8]]))),
    Report("mge-round-half", MEGENGINE, "round", dict(x=float32([0.5, 2.5, -2.5]))),
    Report("mge-max-neginf", MEGENGINE, "max", dict(x=float32([-inf, -inf]))),
    Report("mge-min-posinf", MEGENGINE, "min", dict(x=float32([inf, inf]))),
    Report("mge-max-tie-grad", MEGENGINE, "max", dict(x=float32([3, 3, 1])), **G),
    Report("mge-maximum-nan", MEGENGINE, "maximum", nan_pair),
    Report("mge-relu-nan", MEGENGINE, "relu", with_nan),
    Report("mge-where-bcast-grad", MEGENGINE, "where", dict(condition=ramp(2, 3) % 2 == 0, x1=ramp(3), x2=ramp(2, 3)), **G),
    Report("mge-getitem-negstep-oob", MEGENGINE, "getitem", dict(x=ramp(4), key=(slice(9, -9, -1),))),
    Report("mge-maxpool-tie-grad", MEGENGINE, "max_pool2d", dict(x=np.ones((1, 1, 2, 2), float32), kernel_size=2), **G),
    Report("mge-maxpool-neginf", MEGENGINE, "max_pool2d", infinite_window),
    Report("mge-maxpool-nan", MEGENGINE, "max_pool2d", nan_window),
    Report("pd-outer-int-large", OLD_PADDLE, "outer", dict(x1=int64([100003]), x2=int64([100019])), PD + "73324"),
    Report("pd-slogdet-overflow", PADDLE, "slogdet", dict(x=np.eye(20, dtype=float32) * 100)),
    Report("mge-matinv-small", MEGENGINE, "inv", dict(x=float32([[1e-8, 0], [0, 1e-8]]))),
    Report("mge-roipool-bin-edge", MEGENGINE, "roi_pool", wide_box),
    Report("mge-mod-negative-float", MEGENGINE, "remainder", dict(x1=float32([-7, 7]), x2=float32([3, -3]))),
    Report("ch-roipool-bin-edge", CHAINER, "roi_pool", narrow_box),
    Report("ch-roipool-bin-edge-grad", CHAINER, "roi_pool", narrow_box, **G),
    Report("ch-roimaxpool-bin-edge", CHAINER, "roi_max_pool", narrow_box | dict(boxes=float32([[0, 0, 0, 29, 1]]))),
    Report("gelu-posinf", TORCH, "gelu", dict(x=float32([inf, 1])), PT + "185770"),
    Report("softshrink-nan", OLD_TORCH, "softshrink", dict(x=float32([nan, 3])), PT + "138385"),
    Report("pd-logsigmoid-neginf", PADDLE, "log_sigmoid", dict(x=float32([-inf, 0])), PD + "79350"),
    Report("pd-gelu-huge", PADDLE, "gelu", dict(x=float32([3e38])), PD + "79461"),
    Report("mge-normalize-inf-axis", MEGENGINE, "normalize", dict(x=ramp(2, 2) + 1, p=inf, axis=1)),
    Report("pd-hypot-overflow", PADDLE, "hypot", dict(x1=float32([3e20]), x2=float32([4e20])), PD + "79620"),
    Report("pd-avgpool-f64-grad", PADDLE, "adaptive_avg_pool2d", dict(x=float64(ramp(1, 1, 1, 3)), output_size=1), PD + "78101", **G),
    Report("jax-log-softmax-half-grad", JAX, "log_softmax", dict(x=float16(np.linspace(-4, 4, 70_000))), JX + "40409", **G),
]

# Documented behaviour and conventions, none of which may be called wrong.
DOCUMENTED = [
    Report("pow-int-negative", TORCH, "pow", dict(x1=int64([4]), x2=int64([-2])), PT + "71633"),
    Report("clamp-boundary-grad", TORCH, "clip", dict(x=float32([-2, 0.5, 3]), min=-2.0, max=3.0), PT + "184574", **G),
    Report("softplus-half-true-overflow", TORCH, "softplus", dict(x=float16([2]), beta=4e-6), PT + "187180"),
    Report("mean-sum-overflow", TORCH, "mean", dict(x=float32([2.5e38, 2.5e38])), PT + "44350"),
    Report("topk-tie-indices", TORCH, "topk", dict(x=np.ones(9, float32), k=3), PT + "127196"),
    Report("avg-pool-ceil-shape", TORCH, "avg_pool2d", dict(x=np.ones((1, 1, 5, 5), float32), kernel_size=2, stride=2, padding=1, ceil_mode=True), PT + "116420"),
    Report("interpolate-floor-size", TORCH, "interpolate", dict(x=ramp(1, 1, 1, 49), scale_factor=64 / 49), PT + "96236"),
    Report("box-iou-degenerate", TORCH, "box_iou", dict(boxes1=float32([[4, 4, 4, 9]]), boxes2=float32([[4, 4, 4, 9]])), "pytorch/vision#3404"),
    Report("pd-maximum-tie-grad", PADDLE, "maximum", dict(x1=float64([2, 5]), x2=float64([2, 1])), PD + "71716", **G),
    Report("pd-relu-nan-grad", PADDLE, "relu", with_nan, PD + "65999", **G),
    Report("pd-smoothl1-delta", PADDLE, "smooth_l1_loss", dict(x=float64([5]), target=float64([0]), beta=2.0)),
    Report("pd-avgpool-exclusive-default", PADDLE, "avg_pool2d", padded_window, PD + "36920"),
    Report("pd-gather-negative-index", PADDLE, "take", dict(x=ramp(3), indices=int64([-1])), PD + "68780"),
    Report("pd-cumsum-int32-overflow", PADDLE, "cumulative_sum", dict(x=int32([2**30] * 3)), PD + "74625"),
    Report("scatter-short-index-grad", TORCH, "scatter_add", dict(x=np.zeros(4, float32), index=int64([2, 0]), src=ramp(3)), PT + "27614", **G),
    Report("scatter-amax-short-index-grad", TORCH, "scatter_reduce", dict(x=np.zeros(2, float32), index=int64([1]), src=float32([7, 7, 2]), reduce="amax"), PT + "188843", **G),
    Report("pd-median-f64", PADDLE, "median", dict(x=int64([2**24 + 1] * 3))),
    Report("pd-std-const-grad", PADDLE, "std", dict(x=float64([2, 2, 2]), correction=1), **G),
    Report("pd-mean-int", PADDLE, "mean", dict(x=int64([1, 2])), PD + "73320"),
    Report("pd-max-tie-grad", PADDLE, "max", dict(x=float64([3, 3, 1])), **G),
    Report("pd-round-half", PADDLE, "round", dict(x=float32([0.5, 2.5, -2.5]))),
    Report("pd-pow-int-negative", OLD_PADDLE, "pow", dict(x1=int64([0, 2, -1]), x2=int64([-1, -1, -1])), PD + "73274"),
    Report("pd-clip-boundary-grad", PADDLE, "clip", dict(x=float64([0, 0.5, 1]), min=0.0, max=1.0), PD + "71895", **G),
    Report("mge-floordiv-float", MEGENGINE, "floor_divide", dict(x1=float32([1]), x2=float32([0.1]))),
    Report("mge-sum-uint8", MEGENGINE, "sum", dict(x=uint8([200, 200, 200]))),
    Report("mge-scatter-mutates", MEGENGINE, "scatter", dict(x=ramp(3), index=int64([1]), src=float32([9]))),
    Report("mge-avgpool-exclusive-default", MEGENGINE, "avg_pool2d", padded_window),
    Report("ch-roimaxpool-empty-bin", CHAINER, "roi_max_pool", dict(x=ramp(1, 1, 2, 2), boxes=float32([[0, 0, 0, 4, 2]]), output_size=(1, 2)), "chainer/chainer#6237"),
    Report("kl-div-zero-target-grad", TORCH, "kl_div", dict(x=np.log(float32([0.5, 0.5])), target=float32([1, 0])), PT + "89558", **G),
    Report("cdist-mm-shortcut", TORCH, "cdist", dict.fromkeys(("x1", "x2"), float32(300 + np.random.default_rng(0).random((26, 3)))), PT + "123082"),
    Report("cosine-eps", TORCH, "cosine_similarity", dict(x1=float64([[3, 4]]), x2=float64([[3e-10, 4e-10]])), PT + "115786"),
    Report("masks-to-boxes-inclusive", TORCH, "masks_to_boxes", dict(masks=np.pad(np.ones((1, 2, 3), bool), 1)[1:2]), "pytorch/vision#4745"),
    Report("sinh-simd-overflow", OLD_TORCH, "sinh", dict(x=np.full(67, 89.2, float32)), PT + "48641"),
    Report("atan2-origin-grad", OLD_TORCH, "atan2", dict(x1=float32([0]), x2=float32([0])), PT + "98276", **G),
    Report("pd-logit-domain-grad", PADDLE, "logit", dict(x=float64([1.5])), PD + "72973", **G),
    Report("lp-pool-negative", TORCH, "lp_pool1d", dict(x=float32([[[-3, 2]]]), norm_type=1.5, kernel_size=2), PT + "184037"),
    Report("mge-adaptiveavg-uneven", MEGENGINE, "adaptive_avg_pool2d", dict(x=ramp(1, 1, 5, 5), output_size=3)),
    Report("mge-adaptivemax-uneven", MEGENGINE, "adaptive_max_pool2d", dict(x=ramp(1, 1, 5, 5), output_size=3)),
    Report("jax-cumsum-no-promotion", JAX, "cumulative_sum", dict(x=np.int8([90, 90])), JX + "37920"),
    Report("jax-std-overflow", JAX, "std", dict(x=float32([-2e25, 2e25])), JX + "37993"),
]
# fmt: on
