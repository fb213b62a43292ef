"""Raw prose as lower-case sentences of words and punctuation marks."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain

import regex
import sentencex

from .._util.files import numbered_lines
from .sources import Source

# A word with its inner apostrophes, hyphens and decimal marks, or one other character.
_TOKEN = regex.compile(r"\w+(?:(?:['-]|(?<=\d)[.,:](?=\d))\w+)*|\S")
_PARAGRAPH_BREAK = regex.compile(r"\n\s*\n")
_WINDOW = 3000  # characters
_LONGEST_PARAGRAPH = 100_000  # characters; a file with no blank line is cut at a line end


@dataclass(frozen=True)
class Prose:
    language: str  # picks the abbreviations that end no sentence

    @classmethod
    def of(cls, prose: bool | str) -> "Prose | None":
        """What a `prose=` argument stands for."""
        if isinstance(prose, bool):
            return cls("en") if prose else None
        if not isinstance(prose, str) or not regex.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)?", prose):
            raise ValueError(f'prose must be True or a language code such as "de", not {prose!r}')
        return cls(regex.split("[-_]", prose.lower())[0])

    def normalized(self, text: str) -> str:
        return unicodedata.normalize("NFC", text).lower().replace("’", "'")

    def tokens(self, text: str) -> list[str]:
        return _TOKEN.findall(self.normalized(text))

    def split(self, source: Source) -> Source:
        found = map(self.sentences, texts(source, join_lines=True))
        return Source(sentences=chain.from_iterable(found), files=source.files)

    def sentences(self, text: str | Iterable[str]) -> list[list[str]]:
        """A string is split into sentences; a list of tokens is one sentence already."""
        if not isinstance(text, str):
            return [self.tokens(" ".join(text))]
        return [
            tokens
            for paragraph in _PARAGRAPH_BREAK.split(text)
            for sentence in self._segments(" ".join(paragraph.split()))
            if (tokens := self.tokens(sentence))
        ]

    def _segments(self, paragraph: str) -> Iterator[str]:
        """A window at a time, since the splitter's time grows as the square of its input."""
        start, size = 0, _WINDOW
        while start + size < len(paragraph):
            window = paragraph[start : start + size]
            *whole, unfinished = sentencex.segment(self.language, window)
            yield from whole
            start += window.rindex(unfinished.strip()) if whole else 0
            size = _WINDOW if whole else 2 * size
        yield from sentencex.segment(self.language, paragraph[start:])


def texts(source: Source, join_lines: bool) -> Iterator[str | Iterable[str]]:
    """The items of an iterable, or the lines or paragraphs of files."""
    yield from () if source.sentences is None else source.sentences
    for path in source.paths:
        lines = (line for _, line in numbered_lines(path, source.encoding))
        yield from _paragraphs(lines) if join_lines else lines


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Lines joined up to each blank one, as text may be wrapped in mid-sentence."""
    paragraph: list[str] = []
    size = 0
    for line in lines:
        paragraph.append(line)
        size += len(line)
        if not line.strip() or size > _LONGEST_PARAGRAPH:
            yield " ".join(paragraph)
            paragraph, size = [], 0
    yield " ".join(paragraph)
