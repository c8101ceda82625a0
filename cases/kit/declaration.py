"""The declaration of an op: its reference, how to draw its cases, and how to judge a result."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from opconform.cases.kit.accuracy import Accuracy
from opconform.cases.kit.case import Args
from opconform.cases.kit.dtypes import ALL, FLOATS
from opconform.cases.kit.signature import Signature
from opconform.cases.kit.values import kinds_for

Generate = Callable[..., Args]
OfArgs = Callable[..., Any]
"""Called with a case's arguments as keywords, floating-point arrays widened to float64 or more."""
_KINDS = {kind for dtype in ALL for kind in kinds_for(dtype)}


@dataclass(frozen=True, eq=False)
class Op:
    name: str
    reference: Callable[..., Any]
    generate: Generate
    """`generate(draw, **options)` returns the arguments of one valid call."""
    accuracy: Accuracy
    gradient_accuracy: Accuracy | None = None
    """By default it follows from `accuracy`."""
    dtypes: Sequence[str] = FLOATS
    """The first is the main one, which gets the most cases."""
    options: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Passed to `generate`. Every value of one meets every value of another."""
    without: Sequence[str] = ()
    """Kinds of value that mean nothing to this op."""
    elementwise: bool = False
    kinks: bool = False
    """Where the gradient jumps, anything between its one-sided limits is right."""
    power: str | None = None
    """The parameter that gives the power to which inputs are raised, and so when they may overflow."""
    longdouble: bool = True
    """False if the reference cannot compute in longdouble, as with `np.linalg` and SciPy."""
    undefined: OfArgs | None = None
    """A mask of the results that may be anything. If any is set, the call may also raise."""
    undefined_gradient: OfArgs | None = None
    """A mask for all gradients, or a mapping from labels to masks. Non-finite points are implied."""
    surrogate_gradient: OfArgs | None = None
    """True for calls whose gradient is by design not the derivative, so that no test differences them."""
    accepts: Callable[..., Any] | None = None
    """`accepts(actual, eps, **args)`: a mask, or one for each output, of results that are right too.

    `actual` is the tuple of outputs. Scripts include this function's source, so it may use NumPy
    and other plain functions only.
    """
    accepts_gradient: Callable[..., Any] | None = None
    """`accepts_gradient(actual, grad, eps, **args)`, likewise."""
    measure: Callable[..., Any] | None = None
    """`measure(samples, **args)`, for a random op: the first sample, then what is judged in place of all.

    The reference returns the same. Scripts include it, as they do `accepts`.
    """
    shape_varies: bool = False
    """Right answers can differ in shape; `accepts` is then asked first, and returns one boolean."""
    valid: OfArgs | None = None
    """What a valid case needs beyond the reference not raising. It keeps shrinking honest."""
    domain: str = ""
    """`valid` in words, for a user whose example lies outside."""
    result_dtype: Callable[..., str | tuple[str, ...] | None] | None = None
    """`result_dtype(dtype, **args, **conventions)`: that of floating-point results, if not the case's.

    A tuple gives one for each output.
    """
    triggers: Mapping[str, OfArgs] = field(default_factory=dict)
    """This op's own predicates, keyed by their words ("a label is ignored").

    Each returns a boolean, a mask of the result, or a mapping from input labels to masks.
    """
    rejects: Mapping[str, Callable[..., Args | None]] = field(default_factory=dict)
    """Ways to spoil a valid case: each returns the arguments to replace, or None if it cannot."""
    simpler: Callable[..., Iterable[Args]] | None = None
    """`simpler(**args)`: replacements for shrinking to try. Own triggers that survive count as needed."""
    fewest_cases: int = 220
    """A small plan is topped up to this, so that 200 are left when some are unsupported or prove nothing."""
    structures: int = 1
    """Times the usual number of structures that it gets where each must be compiled."""
    thrifty: int | None = None
    """For an op whose calls are costly: so many structures of the thrifty plan replace the covering plan."""
    examples: Sequence[Args] = ()
    """Explicit arguments, checked before the generated ones."""
    generated: bool = True
    impl: Mapping[str, str] = field(default_factory=dict)
    """For an op of your own: `FILE:FUNCTION` for each framework. FILE is relative to the reference's file."""

    def __post_init__(self) -> None:
        for name, given, known in (("dtypes", self.dtypes, ALL), ("without", self.without, _KINDS)):
            if strange := [each for each in given if not isinstance(each, str) or each not in known]:
                raise ValueError(f"{name} has {strange[0]!r}, which is none of {sorted(known)}")
        if not isinstance(self.accuracy, Accuracy):
            raise TypeError(f"the accuracy must be an instance such as Ulps(), not {self.accuracy!r}")
        if not all(isinstance(location, str) for location in self.impl.values()):
            raise TypeError("impl takes the text FILE:FUNCTION, since the function runs in another process")

    @property
    def is_users(self) -> bool:
        return not self.reference.__module__.startswith("opconform.")

    @cached_property
    def signature(self) -> Signature:
        return Signature(self.reference)

    @property
    def family(self) -> str:
        return self.reference.__module__.rpartition(".")[2]

    @property
    def differentiable(self) -> bool:
        return bool(self.signature.wrt)

    @property
    def definition(self) -> str:
        return inspect.getdoc(self.reference) or ""


def op(reference: Callable[..., Any], accuracy: Accuracy, **fields: Any) -> Callable[[Generate], Op]:
    """Declares an op, named after its reference, by decorating the function that draws its cases."""
    return lambda generate: Op(reference.__name__, reference, generate, accuracy, **fields)
