"""Raw prose as lower-case sentences of words and punctuation marks."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

import regex
import sentencex

from .sources import MARKERS, Source

# A word with its inner apostrophes, hyphens and decimal marks, or one other character.
_TOKEN = regex.compile(r"\w+(?:(?:['-]|(?<=\d)[.,:](?=\d))\w+)*|\S")
_PARAGRAPH_BREAK = regex.compile(r"\n\s*\n")
# A soft hyphen and a word joiner only guide typesetting, as the Latin ligatures do.
_TYPESETTING = {0xAD: "", 0x2060: "", ord("’"): "'"} | {
    code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)
}
_WINDOW = 3000  # characters
_LONGEST_PARAGRAPH = 100_000  # characters; a file with no blank line is cut at a line end
_CACHED_WORDS = 1 << 18
# ISO 639-2, for the languages that the splitter has rules for.
_SHORT_CODES = {
    "amh": "am", "ara": "ar", "bul": "bg", "ben": "bn", "cat": "ca", "dan": "da", "deu": "de",
    "ger": "de", "ell": "el", "gre": "el", "eng": "en", "spa": "es", "fin": "fi", "fra": "fr",
    "fre": "fr", "guj": "gu", "hin": "hi", "hye": "hy", "arm": "hy", "ita": "it", "jpn": "ja",
    "kaz": "kk", "kan": "kn", "mal": "ml", "mar": "mr", "mya": "my", "bur": "my", "nld": "nl",
    "dut": "nl", "pan": "pa", "pol": "pl", "por": "pt", "rus": "ru", "slk": "sk", "slo": "sk",
    "tam": "ta", "tel": "te", "ukr": "uk",
}  # fmt: skip


@dataclass(frozen=True)
class Prose:
    language: str  # picks the abbreviations that end no sentence
    wrapped: bool = False  # a line end inside a paragraph is a space

    @classmethod
    def of(cls, prose: bool | str, wrapped: bool = False) -> "Prose | None":
        """What a `prose=` argument stands for."""
        if isinstance(prose, bool):
            return cls("en", wrapped) if prose else None
        if not isinstance(prose, str) or not regex.fullmatch(r"[A-Za-z]{2,3}([-_]\w+)?", prose):
            raise ValueError(f'prose must be True or a language code such as "de", not {prose!r}')
        code = regex.split("[-_]", prose.lower())[0]
        return cls(_SHORT_CODES.get(code, code), wrapped)

    @staticmethod
    def normalized(text: str) -> str:
        return unicodedata.normalize("NFC", text.translate(_TYPESETTING)).lower()

    def tokens(self, text: str) -> list[str]:
        return _spaced(text).split()

    def split(self, source: Source) -> Source:
        texts = source.texts(_paragraphs if self.wrapped else iter)
        lines = chain.from_iterable(map(self.lines, texts))
        return replace(source, paths=(), sentences=None, lines=lines)

    def sentences(self, text: str | Iterable[str]) -> list[list[str]]:
        """A string is split into sentences; a list of tokens is one sentence already."""
        return [line.split() for line in self.lines(text)]

    def lines(self, text: str | Iterable[str]) -> list[str]:
        """The `sentences`, each with a space between its tokens."""
        if not isinstance(text, str):
            return [_spaced(" ".join(text))]
        paragraphs = text.splitlines()
        if self.wrapped:
            paragraphs = [" ".join(part.split()) for part in _PARAGRAPH_BREAK.split(text)]
        return [
            line
            for paragraph in paragraphs
            for sentence in self._segments(paragraph)
            if (line := _spaced(sentence)).strip()
        ]

    def _segments(self, paragraph: str) -> Iterator[str]:
        """A window at a time, since the splitter's time grows as the square of its input."""
        sentence_start = start = 0
        while start + _WINDOW < len(paragraph):
            window = paragraph[start : start + _WINDOW]
            *whole, unfinished = sentencex.segment(self.language, window) or [""]
            if whole:
                yield paragraph[sentence_start:start] + whole[0]
                yield from whole[1:]
                sentence_start = start = start + max(window.rindex(unfinished.strip()), 1)
            else:
                start += window.rfind(" ", _WINDOW // 2, -100) + 1 or _WINDOW // 2
        first, *others = sentencex.segment(self.language, paragraph[start:]) or [""]
        yield paragraph[sentence_start:start] + first
        yield from others


class _SpacedWords(dict[str, str]):
    """Each word as its tokens with spaces between. A look-up costs a tenth of the pattern."""

    def __missing__(self, word: str) -> str:
        if len(self) >= _CACHED_WORDS:
            self.clear()
        tokens = [] if word in MARKERS else _TOKEN.findall(Prose.normalized(word))
        return self.setdefault(word, " ".join(tokens))


_spaced_word = _SpacedWords().__getitem__


def _spaced(text: str) -> str:
    return " ".join(map(_spaced_word, text.split()))


def _paragraphs(lines: Iterable[str]) -> Iterator[str]:
    """Lines joined up to each blank one."""
    paragraph: list[str] = []
    size = 0
    for line in lines:
        paragraph.append(line)
        size += len(line)
        if not line.strip() or size > _LONGEST_PARAGRAPH:
            yield " ".join(paragraph)
            paragraph, size = [], 0
    yield " ".join(paragraph)
