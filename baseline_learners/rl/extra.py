"""The libraries that training needs. Playing a trained network needs none of them."""

from importlib.metadata import version
from importlib.util import find_spec

from limited_info_envs.core.checks import InputError

_LIBRARIES = ("torch", "stable_baselines3", "sb3_contrib")


class MissingExtraError(InputError, ImportError):
    """The ``rl`` extra is not installed."""


def require_extra() -> None:
    if missing := [name for name in _LIBRARIES if find_spec(name) is None]:
        raise MissingExtraError(
            f"training an agent needs {', '.join(missing)}; "
            'in a checkout of limited-info-envs, run: pip install ".[rl]"'
        )


def versions() -> dict[str, str]:
    """Of everything that decides what a seed trains."""
    require_extra()
    return {name: version(name) for name in ("limited-info-envs", "numpy", *_LIBRARIES)}
