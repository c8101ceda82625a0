"""Equations for einsum, and what sets one apart from another."""

from collections.abc import Callable
from typing import Any

from opconform.cases.kit import Draw
from opconform.cases.kit.values import Shape
from opconform.reference._products_labels import spelled_out
from opconform.reference.base import Array

FEATURES = ("plain", "matrix product", "ellipsis", "repeated label", "broadcast label")
_LETTERS = "ibzjak"


def _terms(d: Draw, letters: str, count: int, feature: str) -> list[str]:
    if feature == "matrix product":  # each operand shares a label with the next, and all share the rest
        chain = [letters[i : i + 2] + letters[count + 1 :] for i in range(count)]
        return ["".join(d.permutation(term)) for term in chain]
    terms = ["".join(d.permutation(letters)[d.integer(0, 3) // 2 :]) for _ in range(count)]
    if feature == "repeated label" and terms[0]:
        terms[0] = "".join(d.permutation(terms[0] + d.choice(terms[0])))
    return list(d.permutation(terms))


def equation_and_shapes(d: Draw, count: int, feature: str, explicit: bool) -> tuple[str, list[Shape]]:
    letter_count = count + d.integer(1, 2) if feature == "matrix product" else d.choice((3, 2, 4, 3, 1))
    letters = "".join(d.permutation(_LETTERS)[:letter_count])
    batch_rank = d.integer(1, 2) if feature == "ellipsis" else 0
    lengths = d.dims(letter_count + batch_rank, most=70 if feature == "repeated label" else 20_000)
    length_of = dict(zip(letters, lengths, strict=False))
    terms = _terms(d, letters, count, feature)
    shapes = [tuple(length_of[letter] for letter in term) for term in terms]
    result = [letter for letter in d.permutation(letters) if letter in "".join(terms) and d.integer(0, 2)]
    if feature == "broadcast label":
        shapes[-1] = tuple(length if d.boolean() else 1 for length in shapes[-1])
    if feature == "ellipsis":
        for i, (term, shape) in enumerate(zip(terms, shapes, strict=True)):
            batch = d.broadcastable(lengths[letter_count:]) if i else lengths[letter_count:]
            at = d.choice((0, len(term), len(term) // 2))
            terms[i], shapes[i] = f"{term[:at]}...{term[at:]}", (*shape[:at], *batch, *shape[at:])
        result.insert(d.choice((0, len(result))), "...")
    return ",".join(terms) + ("->" + "".join(result) if explicit else ""), shapes


def _labelled(test: Callable[[list[str], str, list[Array]], Any]) -> Callable[..., Any]:
    return lambda equation, operands: test(*spelled_out(equation, [x.ndim for x in operands]), operands)


def _broadcasts(terms: list[str], _: str, operands: list[Array]) -> bool:
    pairs = {
        pair for term, x in zip(terms, operands, strict=True) for pair in zip(term, x.shape, strict=True)
    }
    return len(pairs) > len(dict(pairs))


def _sums_alone(terms: list[str], result: str, _: list[Array]) -> bool:
    return any(sum(label in term for term in (*terms, result)) == 1 for label in "".join(terms))


TRIGGERS = {
    "an operand repeats a label": _labelled(lambda terms, *_: any(len(set(t)) < len(t) for t in terms)),
    "a label broadcasts": _labelled(_broadcasts),
    "a label is summed within one operand": _labelled(_sums_alone),
    "the equation has an ellipsis": lambda equation, **_: "..." in equation,
    "the result is implicit": lambda equation, **_: "->" not in equation,
    "there is one operand": lambda operands, **_: len(operands) == 1,
    "there are three or more operands": lambda operands, **_: len(operands) > 2,
}
