"""Argument checks whose errors name the argument."""

import math
from numbers import Integral, Real


def whole_number(name: str, value: object, low: int, high: float = math.inf) -> int:
    number = real_number(name, value, low, high)
    if not number.is_integer():
        raise ValueError(f"{name} must be a whole number, not {value!r}")
    return int(value) if isinstance(value, Integral) else int(number)


def real_number(name: str, value: object, low: float, high: float = math.inf) -> float:
    if isinstance(value, bool) or not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not (math.isfinite(value) and low <= float(value) <= high):
        span = f"{low:,} or more" if high == math.inf else f"from {low:,} to {high:,}"
        raise ValueError(f"{name} must be {span}, not {value!r}")
    return float(value)
