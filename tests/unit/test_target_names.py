import pytest

from opconform.errors import UsageError
from opconform.settings import load_settings


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (dict(target=["jax"], profile="full"), ["jax", "jax+jit", "jax+operator"]),
        (dict(target=["jax+eager"], profile="full"), ["jax"]),
        (dict(target=["Paddle+EAGER", "paddle"], mode=["static"]), ["paddle", "paddle+static"]),
        (dict(target=["torch+cpu", "torch+compile"], device="cuda"), ["torch", "torch+cuda+compile"]),
    ],
)
def test_a_target_keeps_the_mode_and_device_that_it_names(options, expected):
    assert load_settings(options).target == expected


def test_a_mode_that_the_target_lacks_is_refused():
    with pytest.raises(UsageError, match="paddle has no mode compile"):
        load_settings(dict(target=["paddle"], mode=["compile"]))
