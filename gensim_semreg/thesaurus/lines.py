"""What the readers of line-based formats share."""

from collections.abc import Iterator
from contextlib import contextmanager

from .._files import PathLike


def malformed(path: PathLike, number: int, problem: object) -> ValueError:
    return ValueError(f"{path}, line {number}: {problem}")


@contextmanager
def at_line(path: PathLike, number: int, problem: str = "") -> Iterator[None]:
    """Report a failure to parse with its file and line; `problem` replaces its own message."""
    try:
        yield
    except (ValueError, IndexError) as error:
        raise malformed(path, number, problem or error) from None
