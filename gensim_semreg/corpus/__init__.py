"""From text to word counts and int32 ids, in one pass."""

from .counts import WordCounts
from .sources import Corpus, Source
from .spool import Spool, count_words
from .vocabulary import BOUNDARY, FIRST_WORD, UNKNOWN, Vocabulary

__all__ = [
    "BOUNDARY",
    "FIRST_WORD",
    "UNKNOWN",
    "Corpus",
    "Source",
    "Spool",
    "Vocabulary",
    "WordCounts",
    "count_words",
]
