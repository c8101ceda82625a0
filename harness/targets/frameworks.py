"""The frameworks that can be targets: where each adapter lives and what its environment needs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from packaging.version import Version

from opconform import adapters

ADAPTERS = Path(adapters.__file__).parent
DEFAULT_TARGETS = ("torch", "paddle", "megengine")


@dataclass(frozen=True)
class Recipe:
    """What to install for one version of a framework."""

    requirements: tuple[str, ...]
    python: str = "3.11"
    overrides: tuple[str, ...] = ()
    build_constraints: tuple[str, ...] = ()


@dataclass(frozen=True)
class Framework:
    """Another package adds one through an `opconform.frameworks` entry point."""

    name: str
    adapter: Path
    """The adapter's package folder. It is imported in the target's process only."""
    releases: tuple[str, ...]
    """Oldest first. The last is the default; others that the package index has work too."""
    recipe: Callable[[Version], Recipe]
    variables: Mapping[str, str] = field(default_factory=dict)
    """Environment variables of the worker."""
    composes: bool = False
    """Whether the adapter binds the primitives that composed ops are written in."""
    structures: int | None = None
    """For a framework that compiles each new shape: how many structures of an op `quick` can afford."""
    modes: Mapping[str, int | None] = field(default_factory=dict)
    """The adapter's modes other than eager, each with its own `structures`."""
    cuda_recipe: Callable[[Version], Recipe] | None = None
    """None if it has no CUDA build."""


def _torch(version: Version) -> Recipe:
    numpy = "numpy<2" if version < Version("2.5") else "numpy"
    return Recipe((f"torch=={version}", "torchvision", numpy))


def _paddle(version: Version) -> Recipe:
    numpy = "numpy<2" if version.major < 3 else "numpy"
    return Recipe((f"paddlepaddle=={version}", "setuptools", numpy))


def _paddle_cuda(version: Version) -> Recipe:
    # From 3.0 on, the GPU build is published only on Paddle's own index.
    index = ("--extra-index-url", "https://www.paddlepaddle.org.cn/packages/stable/cu126/")
    requirements = f"paddlepaddle-gpu=={version}", *_paddle(version).requirements[1:]
    return Recipe((*requirements, *(index if version.major >= 3 else ())))


def _megengine(version: Version) -> Recipe:
    return Recipe(
        (f"megengine=={version}", "numpy<2", "setuptools<80", "opencv-python-headless"),
        python="3.10",
        # opencv-python needs libGL, which slim images lack.
        overrides=("opencv-python; sys_platform == 'never'",),
    )


def _chainer(version: Version) -> Recipe:
    requirements = f"chainer=={version}", "numpy<1.24", "setuptools<65"
    return Recipe(requirements, python="3.10", build_constraints=("setuptools<80",))


def _jax(version: Version) -> Recipe:
    return Recipe((f"jax=={version}",))


_TORCH_RELEASES = (
    "2.4.0 2.4.1 2.5.0 2.5.1 2.6.0 2.7.0 2.7.1 2.8.0 2.9.0 2.9.1 2.10.0 2.11.0 2.12.0 2.12.1 2.13.0 "
    "2.14.0 2.14.1 2.15.0 2.16.0"
)
_PADDLE_RELEASES = "2.6.2 3.0.0 3.1.0 3.1.1 3.2.0 3.2.1 3.2.2 3.3.0 3.3.1"

_BUILT_IN = (
    Framework(
        "torch",
        ADAPTERS / "torch",
        tuple(_TORCH_RELEASES.split()),
        _torch,
        # Inductor would start a pool of compiling processes for each op.
        {"TORCHINDUCTOR_COMPILE_THREADS": "1"},
        composes=True,
        modes={"compile": 6, "saved": 12, "operator": None, "inplace": None, "out": None},
        cuda_recipe=_torch,
    ),
    Framework(
        "paddle",
        ADAPTERS / "paddle",
        tuple(_PADDLE_RELEASES.split()),
        _paddle,
        composes=True,
        modes={"static": 24, "to_static": 24, "saved": 24, "operator": None, "inplace": None},
        cuda_recipe=_paddle_cuda,
    ),
    Framework(
        "megengine",
        ADAPTERS / "megengine",
        ("1.13.0",),
        _megengine,
        # Without it, MegEngine's threads spin between calls and a case costs eight times as much.
        {"MGB_WORKER_MAX_SPIN": "1"},
        composes=True,
        modes={"trace": 24, "symbolic": 24, "saved": 24, "module": 24, "operator": None},
        cuda_recipe=_megengine,
    ),
    Framework("chainer", ADAPTERS / "chainer", ("7.8.1",), _chainer),
    Framework(
        "jax",
        ADAPTERS / "jax",
        ("0.10.2",),
        _jax,
        # It would claim three quarters of a GPU's memory for each worker.
        {"XLA_PYTHON_CLIENT_PREALLOCATE": "false"},
        structures=16,
        modes={"jit": 16, "operator": 16},
        cuda_recipe=lambda version: Recipe((f"jax[cuda12]=={version}",)),
    ),
)


@cache
def frameworks() -> dict[str, Framework]:
    registered = [point.load() for point in entry_points(group="opconform.frameworks")]
    return {framework.name: framework for framework in (*_BUILT_IN, *registered)}
