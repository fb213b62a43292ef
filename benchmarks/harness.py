"""Tables of results, paired timings, and runs in a process of their own."""

import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

Row = tuple[str, str, str]
ROUNDS = 3


def table(title: str, method: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    def line(cells: Iterable[Any]) -> str:
        return "| " + " | ".join(str(cell).replace("|", r"\|") for cell in cells) + " |"

    lines = [line(header), "|" + "---|" * len(header), *map(line, rows)]
    return "\n\n".join(filter(None, [f"### {title}", method, "\n".join(lines)]))


def timed[Result](work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    result = work()
    return result, time.perf_counter() - started


class Race:
    """Contestants take turns, round after round, so that a slow spell hits them alike."""

    def __init__(self, contestants: dict[Any, Callable[[], Any]]) -> None:
        self.times: dict[Any, list[float]] = {name: [] for name in contestants}
        for _ in range(ROUNDS):
            for name, work in contestants.items():
                self.times[name].append(timed(work)[1])

    def seconds(self, name: Any) -> float:
        return statistics.median(self.times[name])

    def speedup(self, name: Any, over: Any) -> float:
        pairs = zip(self.times[name], self.times[over], strict=True)
        return statistics.median(theirs / ours for ours, theirs in pairs)

    def cells(self, name: Any, over: Any) -> list[str]:
        times = map(duration, (self.seconds(name), self.seconds(over)))
        return [*times, f"{self.speedup(name, over):.2f}"]


def spread(runs: Sequence[float], digits: int) -> str:
    """The mean, and with several runs their standard deviation."""
    deviation = f" ±{statistics.stdev(runs):.{digits}f}" if len(runs) > 1 else ""
    return f"{statistics.mean(runs):.{digits}f}{deviation}"


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def apart[Result](work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    """The result of a call in a new process, and that process's peak memory in MB."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(_with_peak, work, *arguments).result()


def _with_peak[Result](work: Callable[..., Result], *arguments: Any) -> tuple[Result, float]:
    result = work(*arguments)
    # Linux only. getrusage would report the parent's peak, which a new process inherits.
    kibibytes = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return result, int(kibibytes) * 1024 / 1e6


def sentences_of(path: Path) -> list[list[str]]:
    with path.open(encoding="utf-8") as lines:
        return [line.split() for line in lines]
