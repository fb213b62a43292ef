"""The telling words of English definitions: "a drink made from beans" gives drink and bean."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Mapping

from gensim.parsing.preprocessing import STOPWORDS

_MOST_USES = 600  # a word in more definitions, such as "genus", tells little
_ENDINGS = (
    ("s", ""), ("es", ""), ("ies", "y"), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""),
)  # fmt: skip
# Asides in brackets, and whatever a definition denies.
_NOT_MEANT = re.compile(
    r"\(.*?\)|\b(not?|never|without|lack(ing)?|devoid|free|absence|fail(ure)?|deprived?|remove"
    r"|incapable|unable)\b.*?(;|\bbut\b|$)"
)


def defining_words(
    definitions: Mapping[str, str], listed: Container[str], irregular: Mapping[str, str]
) -> list[tuple[str, str]]:
    """(synset, word) for the content words of each definition, as the wordnet lists them."""
    found = [
        (synset, word)
        for synset, text in definitions.items()
        for word in sorted(set(_base_words(text, listed, irregular)))
    ]
    uses = Counter(word for _, word in found)
    return [(synset, word) for synset, word in found if uses[word] <= _MOST_USES]


def _base_words(text: str, listed: Container[str], irregular: Mapping[str, str]) -> Iterator[str]:
    for word in re.findall("[A-Za-z-]+", _NOT_MEANT.sub(" ", text)):
        if word not in STOPWORDS:
            regular = (
                word.removesuffix(end) + base for end, base in _ENDINGS if word.endswith(end)
            )
            bases = [base for base in (word, irregular.get(word, ""), *regular) if base in listed]
            yield from bases[:1]
