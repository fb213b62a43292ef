"""`demo`: the whole job on news stories that come with gensim."""

import shutil
from argparse import Namespace

from gensim.test.utils import datapath

from ..._util.writing import replacing
from ...lblm import SemRegLBLM
from ..reports import Report, Table

_WORDS = ("good", "strong", "increase", "win", "early")
_SENTENCES = (
    "The prime minister said the government would act.",
    "The minister prime said government the act would.",
    "Police have arrested two men in Sydney.",
    "Sydney in men two arrested have police.",
)
_SHOWN = 3


def demo(args: Namespace) -> Report:
    news = datapath("lee_background.cor")
    model = SemRegLBLM(news, prose=True, thesaurus="wordnet", min_count=2)
    if args.output:
        model.save(args.output)
    if args.copy_text:
        with replacing(args.copy_text) as draft:
            shutil.copyfile(news, draft)

    def table(column: str, rankings: list[list[tuple[str, float]]]) -> Table:
        cells = ([f"{other} {cosine:+.2f}" for other, cosine in found] for found in rankings)
        return Table(("word", column), list(zip(_WORDS, cells, strict=True)))

    scores = zip(model.iter_scores(_SENTENCES), _SENTENCES, strict=True)
    return {
        "trained on": f"{model.corpus_total_words:,} words of news, with WordNet",
        "neighbours": table("nearest", [model.wv.most_similar(w, topn=_SHOWN) for w in _WORDS]),
        "opposites": table("farthest", [model.most_opposite(w, _SHOWN) for w in _WORDS]),
        "sentence scores": Table(("log-probability", "sentence"), list(scores)),
    }
