"""A pattern such as "X and Y", and what a `patterns` argument may be."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import Literal

SLOTS = ("X", "Y")
MAX_TOKENS = 12
MAX_PATTERNS = 2000

_MARKS = {True: "antonym:", False: "similar:"}
_ENGLISH_ANTONYM_PATTERNS = ("from X to Y", "either X or Y")


@dataclass(frozen=True, init=False)
class Pattern:
    """Words around two slots, X and Y. The words match in any letter case.

    Args:
        text: Such as "X and Y".
        antonym: Whether it joins opposites. Left out, this follows a leading "antonym:" or
            "similar:" in the text; with neither, only "from X to Y" and "either X or Y" do.
        symmetry: From discovery: the share of its word pairs that occur in both orders.
        count: From discovery: how often it occurs.
        examples: From discovery: some of its word pairs.

    Examples:
        >>> neither = Pattern("antonym: weder X noch Y")
        >>> neither.antonym
        True
    """

    text: str
    antonym: bool
    symmetry: float | None = field(compare=False)
    count: int | None = field(compare=False)
    examples: tuple[tuple[str, str], ...] = field(compare=False)

    def __init__(
        self,
        text: str,
        antonym: bool | None = None,
        symmetry: float | None = None,
        count: int | None = None,
        examples: tuple[tuple[str, str], ...] = (),
    ) -> None:
        if not isinstance(text, str):
            raise TypeError(f'a pattern must be a string such as "X and Y", not {text!r}')
        marked, text = _without_mark(text.lstrip())
        text = _normalised(text)
        if antonym is None:
            antonym = text in _ENGLISH_ANTONYM_PATTERNS if marked is None else marked
        for part, value in zip(
            fields(self), (text, bool(antonym), symmetry, count, examples), strict=True
        ):
            object.__setattr__(self, part.name, value)

    def __str__(self) -> str:
        return self.text

    @property
    def marked(self) -> str:
        """The shortest text that gives this pattern back, `antonym` included.

        Examples:
            >>> neither.marked
            'antonym: weder X noch Y'
        """
        return self.text if Pattern(self.text) == self else f"{_MARKS[self.antonym]} {self.text}"

    @property
    def tokens(self) -> list[str]:
        """Its words and slots.

        Examples:
            >>> neither.tokens
            ['weder', 'X', 'noch', 'Y']
        """
        return self.text.split()

    @property
    def words(self) -> list[str]:
        """Its words, without the slots.

        Examples:
            >>> neither.words
            ['weder', 'noch']
        """
        return [token for token in self.tokens if token not in SLOTS]

    def extends(self, other: "Pattern") -> bool:
        """Whether this is another pattern with more words before or after it.

        Args:
            other: That pattern.

        Examples:
            >>> neither.extends(Pattern("X noch Y"))
            True
        """
        return self.text != other.text and f" {other.text} " in f" {self.text} "


def _without_mark(text: str) -> tuple[bool | None, str]:
    for antonym, mark in _MARKS.items():
        if text.lower().startswith(mark):
            return antonym, text[len(mark) :].lstrip()
    return None, text


def _normalised(text: str) -> str:
    tokens = text.split()
    places = [place for place, token in enumerate(tokens) if token in SLOTS]
    if sorted(tokens[place] for place in places) != list(SLOTS):
        raise ValueError(
            f"the pattern {text!r} needs one X and one Y, in capitals and set off by spaces, "
            'as in "X and Y"'
        )
    if places[1] - places[0] == 1:
        raise ValueError(f"the pattern {text!r} needs a word between X and Y")
    if len(tokens) > MAX_TOKENS:
        raise ValueError(f"the pattern {text!r} is over {MAX_TOKENS} tokens long")
    slots = dict(zip(places, SLOTS, strict=True))
    return " ".join(slots.get(place, token.lower()) for place, token in enumerate(tokens))


# Found in 8 billion words by Schwartz, Reichart and Rappoport.
ENGLISH_PATTERNS = tuple(
    Pattern(text)
    for text in (
        "X and Y",
        "X or Y",
        "X and the Y",
        "X or the Y",
        "X as well as Y",
        "X or a Y",
        "X rather than Y",
        "X nor Y",
        "X and one Y",
        *_ENGLISH_ANTONYM_PATTERNS,
    )
)

PatternChoice = str | Pattern | Iterable[str | Pattern]
Chosen = tuple[Pattern, ...] | Literal["auto"]


def chosen_patterns(choice: PatternChoice) -> Chosen:
    """The checked argument: "english", "auto", a pattern, or several."""
    if isinstance(choice, str) and len(choice.split()) <= 1:
        if (name := choice.strip().lower()) not in ("english", "auto"):
            raise ValueError(
                f'patterns must be "english", "auto" or a list such as ["X and Y"], not {choice!r}'
            )
        return "auto" if name == "auto" else ENGLISH_PATTERNS
    if isinstance(choice, str | Pattern):
        choice = [choice]
    if not isinstance(choice, Iterable):
        raise TypeError(f'patterns must be "english", "auto" or a list, not {choice!r}')
    patterns = tuple(dict.fromkeys(p if isinstance(p, Pattern) else Pattern(p) for p in choice))
    if not 1 <= len(patterns) <= MAX_PATTERNS:
        raise ValueError(f"give from 1 to {MAX_PATTERNS:,} patterns, not {len(patterns):,}")
    antonymous = {pattern.text for pattern in patterns if pattern.antonym}
    for pattern in patterns:
        if not pattern.antonym and pattern.text in antonymous:
            raise ValueError(f"{pattern.text!r} is given both as an antonym pattern and as not one")
    return patterns


def checked_patterns(choice: PatternChoice) -> str | list[str]:
    """The checked argument in a form that JSON holds, and that is itself a valid argument."""
    chosen = chosen_patterns(choice)
    if chosen == "auto":
        return chosen
    return "english" if chosen is ENGLISH_PATTERNS else [pattern.marked for pattern in chosen]
