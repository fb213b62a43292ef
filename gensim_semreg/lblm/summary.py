"""A model in a few lines, for people."""

from .._util.messages import examples
from .state import State

_SHOWN_SETTINGS = ("vector_size", "window", "long_context", "maxent_order", "subwords", "prose")


def summary(state: State) -> dict[str, object]:
    """Reads no weights, so it is quick at any time."""
    words, tallies = state.vocabulary.words, state.tallies
    facts: dict[str, object] = {
        "vocabulary": f"{len(words):,} words" + (f": {examples(words)}" if words else ""),
        "corpus": f"{tallies.corpus_total_words:,} words in {tallies.corpus_count:,} sentences",
        "training": f"{len(state.history)} epochs in {tallies.total_train_time:.1f} s",
        "thesaurus": state.thesaurus,
        "patterns": state.patterns,
        "settings": ", ".join(f"{n}={getattr(state.settings, n)!r}" for n in _SHOWN_SETTINGS),
    }
    if measured := [epoch.perplexity for epoch in state.history if epoch.perplexity]:
        facts["best validation perplexity"] = f"{min(measured):.1f}"
    return facts
