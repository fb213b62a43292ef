"""Perplexity beside KenLM."""

from collections.abc import Iterator
from pathlib import Path

import kenlm
import numpy as np

from gensim_semreg import SemRegLBLM
from gensim_semreg.corpus import count_words

from .filtering import everyday_jobs
from .harness import sentences_of, spread, table
from .training_speed import TRIGRAM
from .workspace import SEEDS, Workspace

Sentences = list[list[str]]
RARE = "<rare>"  # KenLM keeps <unk> for itself

# Chosen on the validation file.
PTB_BEST = {
    "vector_size": 200, "epochs": 10, "negative": 128, "dropout": 0.3, "maxent_order": 5,
    "maxent_size": 10**8, "maxent_rate": 0.3,
}  # fmt: skip
_ZWEIG = TRIGRAM | {"negative": 50, "maxent_size": 10**8}


class KneserNey:
    """KenLM over the vocabulary that we would keep, with all other words as one."""

    def __init__(self, space: Workspace, corpus: Path, min_count: int, order: int) -> None:
        counts = count_words(corpus)
        self.words = {word for word, n in counts.items() if n >= min_count} - {"<unk>"}

        def write(to: Path) -> None:
            with corpus.open(encoding="utf-8") as lines, to.open("w", encoding="utf-8") as out:
                out.writelines(self.line(line.split()) + "\n" for line in lines)

        self.model = kenlm.Model(str(space.kenlm(corpus.stem, write, order)))

    def line(self, sentence: list[str]) -> str:
        return " ".join(word if word in self.words else RARE for word in sentence)

    def perplexity(self, sentences: Sentences) -> float:
        total = np.log(10) * sum(self.model.score(self.line(s)) for s in sentences)
        return np.exp(-total / sum(len(s) + 1 for s in sentences))


def measure(space: Workspace) -> Iterator[str]:
    test, ptb_test = sentences_of(space.held_out()), sentences_of(space.ptb("test"))

    def treebank(**settings: object) -> str:
        models = (SemRegLBLM(space.ptb("train"), min_count=1, seed=s, **settings) for s in SEEDS)
        return spread([model.perplexity(ptb_test, unknown="class") for model in models], 1)

    def english(*models: SemRegLBLM) -> str:
        return spread([model.perplexity(test, unknown="class") for model in models], 1)

    peer, ptb_peer = (
        KneserNey(space, space.english(), 5, 5),
        KneserNey(space, space.ptb("train"), 1, 5),
    )
    longer = SemRegLBLM(space.english(), maxent_order=4)
    rows = [
        ["Ours at defaults", english(*map(space.model, SEEDS)), treebank()],
        ["`maxent_order=4`", english(longer), treebank(maxent_order=4)],
        ["The best settings found", "", treebank(**PTB_BEST)],
        ["KenLM 5-gram", f"{peer.perplexity(test):.1f}", f"{ptb_peer.perplexity(ptb_test):.1f}"],
        ["Zweig's trigram (his figure: 164)", "", treebank(**_ZWEIG, maxent_order=0)],
        ["The same with max-ent (143)", "", treebank(**_ZWEIG)],
    ]
    best = ", ".join(f"{name}={value}" for name, value in PTB_BEST.items())
    method = (
        'On the test files, with `unknown="class"`: every model treats English words seen under 5 '
        f"times as one word. The best settings, chosen on the validation file, are `{best}`."
    )
    yield "## The language model"
    yield table("Perplexity", method, ["", "English, 76 million words", "Penn Treebank"], rows)
    yield everyday_jobs(space, space.model(), peer.model, test)
