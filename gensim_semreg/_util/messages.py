"""Parts of error messages, worded for whoever will read them: a programmer or a command's user."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

_EXAMPLES = 10
_spellings: list[Mapping[str, str]] = [{}]


@contextmanager
def spelling_names_as(options: Mapping[str, str]) -> Iterator[None]:
    """Within the block, messages name these command-line options in place of Python's names."""
    _spellings.append({**_spellings[-1], **options})
    try:
        yield
    finally:
        _spellings.pop()


def named(name: str) -> str:
    return _spellings[-1].get(name, name)


def option(name: str, value: object = None) -> str:
    """A keyword argument as it is typed, such as `min_count=5` or `--min-count 5`."""
    if name not in _spellings[-1]:
        return f"{name}=" + ("" if value is None else repr(value).replace("'", '"'))
    return named(name) + ("" if value is None or value is True else f" {value}")


def examples(words: Sequence[str], most: int = _EXAMPLES) -> str:
    shown = ", ".join(f"{word!r:.40}" for word in words[:most])
    return shown + (f" and {len(words) - most:,} more" if len(words) > most else "")
