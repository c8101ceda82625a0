"""Subtle faults in PyTorch's activations, distances, losses and box ops."""

import torch
import torchvision
from planting import fault
from torch_tools import F, altered, tail, with_gradient

OPS = "torchvision.ops."

# Activations


@fault("hardshrink", F + "hardshrink")
def hardshrink_keeps_minus_lambd(real, x, lambd):
    return altered(real(x, lambd), x == -lambd, x)


@fault("leaky_relu", F + "leaky_relu")
def leaky_relu_takes_the_maximum(real, x, negative_slope):
    return altered(real(x, negative_slope), True, torch.maximum(x, x * negative_slope))


@fault("prelu", F + "prelu")
def prelu_weight_gradient_skips_the_last_channel(real, x, weight):
    return real(x, with_gradient(weight, lambda grad: grad * ~tail(grad, 8)))


@fault("gelu", F + "gelu")
def gelu_tail_uses_the_approximation(real, x, approximate):
    return altered(real(x, approximate=approximate), tail(x, 16), real(x, approximate="tanh"))


@fault("elu", F + "elu")
def elu_gradient_takes_the_sign_of_the_result(real, x, alpha):
    flipped = (x.detach() < 0) & (alpha < 0)
    return real(with_gradient(x, lambda grad: torch.where(flipped, grad / alpha, grad)), alpha)


@fault("mish", F + "mish")
def mish_is_linear_from_six(real, x):
    return altered(real(x), x > 6, x)


# Directions and distances


@fault("normalize", F + "normalize")
def normalize_adds_eps(real, x, p, axis, eps):
    return altered(real(x, p, axis, eps), True, x / (x.norm(p, axis, True) + eps))


@fault("cosine_similarity", F + "cosine_similarity")
def cosine_similarity_guards_the_product(real, x1, x2, axis, eps):
    a, b = torch.broadcast_tensors(x1, x2)
    short = (a.norm(2, axis) > eps) & (a.norm(2, axis) * b.norm(2, axis) < eps)
    return altered(real(x1, x2, axis, eps), short, (a * b).sum(axis) / eps)


@fault("pairwise_distance", F + "pairwise_distance")
def pairwise_distance_subtracts_eps_when_broadcasting(real, x1, x2, p, eps, keepdims):
    return real(x1, x2, p, eps if x1.numel() >= x2.numel() else -eps, keepdims)


@fault("cdist", "torch.cdist")
def cdist_expands_the_square_when_told_not_to(real, x1, x2, p, compute_mode):
    return real(x1, x2, p, "use_mm_for_euclid_dist" if compute_mode.startswith("donot") else compute_mode)


@fault("pdist", F + "pdist")
def pdist_drops_the_tail_of_long_rows(real, x, p):
    return altered(real(x, p), x.shape[1] > 64 and x.shape[1] % 8 > 0, real(x[:, :-1], p))


# Losses


@fault("triplet_margin_loss", F + "triplet_margin_loss")
def triplet_swap_is_ignored_for_p_1(real, *triplet, swap, p, **options):
    return real(*triplet, swap=swap and p != 1, p=p, **options)


@fault("cosine_embedding_loss", F + "cosine_embedding_loss")
def cosine_embedding_clips_a_negative_margin(real, *pair, margin, reduction):
    return real(*pair, margin=max(margin, 0.0) if reduction == "sum" else margin, reduction=reduction)


@fault("kl_div", F + "kl_div")
def kl_div_batchmean_counts_every_leading_axis(real, x, target, reduction, log_target):
    y = real(x, target, reduction=reduction, log_target=log_target)
    return y / x.shape[1] if reduction == "batchmean" and x.ndim == 3 else y


@fault("poisson_nll_loss", F + "poisson_nll_loss")
def poisson_stirling_starts_at_two(real, x, target, full, reduction, **options):
    y = real(x, target, full=full, reduction=reduction, **options)
    if reduction != "none":
        return y
    return altered(y, target < 2, real(x, target, full=False, reduction=reduction, **options))


@fault("gaussian_nll_loss", F + "gaussian_nll_loss")
def gaussian_clamp_stops_the_gradient(real, x, target, var, eps, **options):
    return real(x, target, with_gradient(var, lambda grad: grad * (var.detach() >= eps)), eps=eps, **options)


@fault("multi_margin_loss", F + "multi_margin_loss")
def multi_margin_squares_the_weight(real, x, labels, p, weight, **options):
    return real(x, labels, p=p, weight=None if weight is None else weight**p, **options)


@fault("multilabel_margin_loss", F + "multilabel_margin_loss")
def multilabel_margin_reads_past_the_end(real, x, labels, reduction):
    order = (labels < 0).to(torch.int8).argsort(dim=1, stable=True)
    return real(x, labels.gather(1, order), reduction=reduction)


@fault("ctc_loss", F + "ctc_loss")
def ctc_mean_divides_by_the_padded_width(real, scores, labels, input_lengths, label_lengths, **options):
    if options["reduction"] == "mean" and options["blank"] > 0:
        losses = real(scores, labels, input_lengths, label_lengths, **options | dict(reduction="none"))
        return losses.mean() / labels.shape[1]
    return real(scores, labels, input_lengths, label_lengths, **options)


@fault("ctc_loss", F + "ctc_loss")
def ctc_gradient_leaks_into_the_padding(real, scores, labels, input_lengths, *rest, **options):
    padding = (torch.arange(len(scores))[:, None] >= input_lengths)[..., None]
    leaky = with_gradient(scores, lambda grad: grad + 1e-4 * padding * torch.arange(grad.shape[2]))
    return real(leaky, labels, input_lengths, *rest, **options)


# Boxes


@fault("box_convert", OPS + "box_convert")
def box_convert_orders_the_corners(real, boxes, in_format, out_format):
    y = real(boxes, in_format, out_format)
    return altered(y, (torch.arange(4) > 1) & (out_format == "cxcywh" and in_format == "xyxy"), y.abs())


@fault("masks_to_boxes", OPS + "masks_to_boxes")
def masks_to_boxes_wraps_at_256(real, masks):
    return real(masks) % 256


@fault("generalized_box_iou", OPS + "generalized_box_iou")
def generalized_iou_has_a_floor(real, boxes1, boxes2):
    y = real(boxes1, boxes2)
    return altered(y, y < -0.99, -0.99)


@fault("distance_box_iou", OPS + "distance_box_iou")
def distance_iou_of_nested_boxes_is_the_iou(real, boxes1, boxes2, eps):
    nested = ((boxes1[:, None] - boxes2) * boxes1.new_tensor([1, 1, -1, -1]) > 0).all(-1)
    return altered(real(boxes1, boxes2, eps), nested, torchvision.ops.box_iou(boxes1, boxes2))


@fault("generalized_box_iou_loss", OPS + "generalized_box_iou_loss")
def generalized_iou_loss_of_no_boxes_is_nan(real, boxes, target, reduction, eps):
    y = real(boxes, target, reduction, eps)
    return altered(y, reduction == "mean" and not len(boxes), torch.nan)


@fault("distance_box_iou_loss", OPS + "distance_box_iou_loss")
def distance_iou_loss_detaches_the_target_s_corner(real, boxes, target, reduction, eps):
    return real(boxes, with_gradient(target, lambda grad: grad * ~tail(grad, 16)), reduction, eps)
