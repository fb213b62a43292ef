"""Argument checks whose errors name the argument."""

import math
from numbers import Integral, Real

import numpy as np

from .messages import named


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> int:
    number = real_number(name, value, low, high)
    if not number.is_integer():
        raise ValueError(f"{named(name)} must be a whole number, not {value!r}")
    return int(value) if isinstance(value, Integral) else int(number)


def real_number(name: str, value: object, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{named(name)} must be a number, not {value!r}")
    if not (math.isfinite(value) and low <= float(value) <= high):
        span = f"{low:,} or more" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{named(name)} must be {span}, not {value!r}")
    return float(value)


def truth(name: str, value: object) -> bool:
    """gensim's users write 0 and 1 too."""
    if not isinstance(value, Integral | np.bool_) or value not in (0, 1):
        raise TypeError(f"{named(name)} must be True or False, not {value!r}")
    return bool(value)
