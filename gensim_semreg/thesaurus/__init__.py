"""Synonyms and antonyms: the signed graph, its file formats, and matching to a vocabulary."""

from .core import Thesaurus, as_thesaurus

__all__ = ["Thesaurus", "as_thesaurus"]
