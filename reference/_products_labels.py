"""Einstein summation with every label written out."""

import string
from collections.abc import Sequence

import numpy as np

from opconform.reference.base import Array, sum_to_shape


def spelled_out(equation: str, ranks: Sequence[int]) -> tuple[list[str], str]:
    """The labels of each operand and of the result, with unused letters in place of the ellipsis."""
    left, arrow, result = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    hidden = [rank - len(term) + 3 if "..." in term else 0 for term, rank in zip(terms, ranks, strict=True)]
    spare = "".join(letter for letter in string.ascii_letters if letter not in equation)[: max(hidden)]
    if not arrow:
        result = "..." + "".join(sorted(c for c in left if c.isalpha() and left.count(c) == 1))
    terms = [term.replace("...", spare[len(spare) - n :]) for term, n in zip(terms, hidden, strict=True)]
    return terms, result.replace("...", spare)


def einsum_adjoints(grad: Array, terms: list[str], result: str, operands: Sequence[Array]) -> list[Array]:
    """Each operand's gradient is the sum with that operand and the result changing places."""
    gradients = []
    for i, (term, operand) in enumerate(zip(terms, operands, strict=True)):
        own = "".join(dict.fromkeys(term))
        gradient = np.zeros(operand.shape, grad.dtype)
        # A repeated label reads a diagonal, of which einsum gives a view.
        diagonal = np.einsum(f"{term}->{own}", gradient) if own != term else gradient
        labels = ",".join([result, own, *terms[:i], *terms[i + 1 :]])
        factors = grad, np.ones_like(diagonal), *operands[:i], *operands[i + 1 :]
        diagonal[...] = sum_to_shape(np.asarray(np.einsum(f"{labels}->{own}", *factors)), diagonal.shape)
        gradients.append(gradient)
    return gradients


def paired_labels(
    ranks: tuple[int, int], axes: int | tuple[Sequence[int], Sequence[int]]
) -> tuple[list[str], str]:
    """The labels of a product that contracts these pairs of axes."""
    firsts, seconds = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    left, right = string.ascii_lowercase[: ranks[0]], list(string.ascii_uppercase[: ranks[1]])
    for first, second in zip(firsts, seconds, strict=True):
        right[second] = left[first]
    both = left + "".join(right)
    return [left, "".join(right)], "".join(label for label in both if both.count(label) == 1)
