"""Synonyms and antonyms: the signed graph, its file formats, and matching to a vocabulary."""

from .core import Thesaurus, as_thesaurus
from .formats import FORMATS
from .matching import Coverage
from .solr import solr_line

__all__ = ["FORMATS", "Coverage", "Thesaurus", "as_thesaurus", "solr_line"]
