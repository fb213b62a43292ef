"""Text as the ids of a vocabulary that already exists, a chunk at a time."""

from collections.abc import Iterator

from .._util.arrays import Ids
from .sources import Source, locate_bad_text
from .vocabulary import Vocabulary

_TOKENS_PER_CHUNK = 1 << 16
_BYTES_PER_CHUNK = 1 << 20


def id_chunks(source: Source, vocabulary: Vocabulary) -> Iterator[Ids]:
    """A boundary follows each sentence or line, empty ones too."""
    remaining = source.token_lists()
    while len(ids := vocabulary.lexicon.scan_sentences(remaining, _TOKENS_PER_CHUNK)):
        yield ids
    for path, block in source.blocks(_BYTES_PER_CHUNK):
        try:
            block.decode()
        except UnicodeDecodeError:
            raise locate_bad_text(path, source.encoding) from None
        yield vocabulary.lexicon.scan_text(block)
