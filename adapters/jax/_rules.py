"""The rules that JAX documents once for many ops."""

from .. import HALVES, INTEGERS, overflows, permits, returns, unsupported


def promotes_integers(*ops: str) -> None:
    returns(
        *ops,
        dtypes=[*INTEGERS, "bool"],
        float32="float64",
        source="Type promotion semantics: with 64-bit types, int64 and Python floats promote to float64",
    )


def sums_unsigned(*ops: str) -> None:
    returns(
        *ops,
        dtypes=["uint8"],
        int64="uint64",
        source="`promote_integers` in the docstring of jnp.sum: the widest integer dtype, as in NumPy",
    )


def defines_any_index(*ops: str) -> None:
    permits(
        *ops,
        inputs=[
            "an integer is out of range",
            "an index is too high",
            "an index is too low",
            "the index is too high",
            "the index is too low",
        ],
        source="The docstring of jax.Array.at: an index out of range is clamped, filled or dropped",
    )


def overflows_like_numpy(*ops: str) -> None:
    overflows(
        *ops, source="The docstrings define them as NumPy's functions, whose intermediates overflow too"
    )


def calls_lapack(*ops: str) -> None:
    unsupported(*ops, dtypes=HALVES, reason="JAX's LAPACK calls take no half-precision dtype")


def needs_an_axis(*ops: str) -> None:
    unsupported(*ops, when=lambda x, **_: x.ndim == 0, reason="in JAX a 0-d array has no axis to run along")


def keeps_int64_exact(*ops: str) -> None:
    unsupported(
        *ops, dtypes=["int64"], reason="the op rounds integers to float32, and JAX takes int64 as float64"
    )
