"""Progress of long work: a bar in a terminal, and gensim-style log lines."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm import tqdm

logger = logging.getLogger("gensim_semreg")

_SECONDS_BEFORE_A_BAR = 1.0


@contextmanager
def progress(
    label: str, total: int | None = None, unit: str = "words", report_delay: float = 1.0
) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with each amount of work done."""
    started = reported = time.monotonic()
    done = 0

    def advance(amount: int) -> None:
        nonlocal done, reported
        done += amount
        bar.update(amount)
        now = time.monotonic()
        if now - reported > report_delay:
            reported = now
            position = f"{done / total:.2%}" if total else f"{done} {unit}"
            speed = done / (now - started)
            logger.info("%s - PROGRESS: at %s, %.0f %s/s", label, position, speed, unit)

    with tqdm(
        desc=label,
        total=total,
        unit=f" {unit}",
        unit_scale=True,
        delay=_SECONDS_BEFORE_A_BAR,
        leave=False,
        disable=True if logger.isEnabledFor(logging.INFO) else None,  # None: terminals only
    ) as bar:
        yield advance
