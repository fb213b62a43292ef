"""Pictures of training and of vectors. Each function returns a matplotlib `Figure`."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._util.checks import whole_number
from ._util.files import PathLike, extension
from ._util.messages import option
from ._util.writing import replacing
from .evaluation.opposites import evaluate_separation
from .io.loading import Vectors
from .lblm import SemRegLBLM
from .thesaurus import Thesaurus, as_thesaurus
from .vectors.keyed import as_keyed_vectors
from .vectors.queries import spelling, word_queries

try:
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator
except ImportError as error:
    raise ImportError("plots need matplotlib: pip install matplotlib") from error

MAX_WORDS_ON_AN_AXIS = 200

_BLUE, _ORANGE, _GREY = "#0072B2", "#D55E00", "#888888"  # distinct to colour-blind eyes too
_BINS = np.linspace(-1, 1, 51)
_EXTENSIONS = (".png", ".svg", ".pdf")
_AS_TEXT: dict[str, Any] = {"parse_math": False, "usetex": False}  # "$5 or $6" is no formula


def plot_training(model: SemRegLBLM) -> Figure:
    """Validation perplexity and training loss by epoch, whichever of them was recorded.

    Args:
        model: One that was trained with `validation` or `compute_loss`.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> figure = plot_training(SemRegLBLM(news[:280], validation=news[280:]))
    """
    history = model.history
    curves = {
        "validation perplexity": {e.epoch: e.perplexity for e in history if e.perplexity},
        "training loss per word": {e.epoch: e.loss / e.words for e in history if e.loss},
    }
    curves = {label: points for label, points in curves.items() if points}
    if not curves:
        ways = f"{option('validation')} or {option('compute_loss', True)}"
        raise ValueError(f"the model has no curve: train it with {ways}")
    figure, panels = _panels(len(curves), height=3.2)
    for axes, (label, points) in zip(panels, curves.items(), strict=True):
        axes.plot(list(points), list(points.values()), "o-", color=_BLUE, markersize=4)
        axes.set(xlabel="epoch", ylabel=label)
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.grid(axis="y", alpha=0.3)
    return figure


def plot_cosines(
    vectors: Vectors | Mapping[str, Vectors], thesaurus: Thesaurus | PathLike
) -> Figure:
    """Histograms of the cosines of synonyms, antonyms and random pairs.

    Args:
        vectors: A model, or vectors of any kind; `{title: vectors}` gives a panel each.
        thesaurus: The source of the pairs: "wordnet", a path or a `Thesaurus`.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> figure = plot_cosines(model, "wordnet")
    """
    titled = vectors if isinstance(vectors, Mapping) else {"": vectors}
    thesaurus = as_thesaurus(thesaurus)
    figure, panels = _panels(len(titled), height=3.2)
    for axes, (title, shown) in zip(panels, titled.items(), strict=True):
        found = evaluate_separation(as_keyed_vectors(shown), thesaurus)
        for label, cosines, color in (
            ("antonyms", found.antonyms, _ORANGE),
            ("random pairs", found.random, _GREY),
            ("synonyms", found.synonyms, _BLUE),
        ):
            if len(cosines):
                shares = 100 * np.histogram(cosines.clip(-1, 1), _BINS)[0] / len(cosines)
                look = {"facecolor": (color, 0.35), "edgecolor": color, "linewidth": 1.3}
                axes.stairs(shares, _BINS, fill=True, label=label, **look)
        axes.set(xlabel="cosine", ylabel="% of pairs", xlim=(-1, 1), xticks=np.linspace(-1, 1, 5))
        axes.set_title(title, **_AS_TEXT)
    figure.legend(
        *panels[0].get_legend_handles_labels(), loc="outside lower center", ncols=3, frameon=False
    )
    return figure


def plot_axis(
    vectors: Vectors, left: str, right: str, words: Iterable[str] | None = None, topn: int = 8
) -> Figure:
    """Words between two opposites, each at its similarity to the right one less that to the left.

    Args:
        vectors: A model, or vectors of any kind.
        left: The word that stands at -1.
        right: The word that stands at +1.
        words: Those to place; by default the neighbours of each end.
        topn: The number of such neighbours.

    Examples:
        >>> from gensim.test.utils import lee_corpus_list as news
        >>> from gensim_semreg import SemRegLBLM
        >>> model = SemRegLBLM(news, thesaurus="wordnet", min_count=2, workers=1)
        >>> figure = plot_axis(model, "bad", "good")
    """
    queries, topn = word_queries(vectors), whole_number("topn", topn, 0)
    left, right = spelling(vectors, left), spelling(vectors, right)
    span = queries.similarity(right, right) - queries.similarity(left, right)
    if span < 1e-6:
        raise ValueError(f"{left!r} and {right!r} have the same vector, so they make no axis")
    if words is None:
        words = [word for end in (left, right) for word, _ in queries.most_similar(end, topn=topn)]
    shown = [left, right, *(spelling(vectors, word) for word in words)]
    places = {w: (queries.similarity(w, right) - queries.similarity(w, left)) / span for w in shown}
    if len(places) > MAX_WORDS_ON_AN_AXIS:
        raise ValueError(f"an axis has room for {MAX_WORDS_ON_AN_AXIS} words, not {len(places):,}")

    figure, (axes,) = _panels(1, height=1 + 0.24 * len(places), width=6)
    labels, values = zip(*sorted(places.items(), key=lambda item: item[1]), strict=True)
    rows, colors = range(len(labels)), [_ORANGE if value < 0 else _BLUE for value in values]
    axes.hlines(rows, 0, values, colors=colors, alpha=0.4)
    axes.scatter(values, rows, c=colors)
    axes.axvline(0, color=_GREY, linewidth=0.8)
    axes.set_yticks(rows, labels, **_AS_TEXT)
    axes.set_xticks([-1, 0, 1], [f"-1\n{left}", "0", f"+1\n{right}"], **_AS_TEXT)
    return figure


def picture_format(path: PathLike) -> str:
    if extension(path) not in _EXTENSIONS:
        raise ValueError(f"{path}: end the name with one of {', '.join(_EXTENSIONS)}")
    return extension(path).removeprefix(".")


def save_figure(figure: Figure, path: PathLike) -> None:
    """Write a figure. An old file is replaced only when the new one is whole.

    Args:
        figure: From one of the plots.
        path: Ending in `.png`, `.svg` or `.pdf`.

    Examples:
        >>> save_figure(Figure(), "blank.svg")
    """
    with replacing(path) as draft:
        figure.savefig(draft, format=picture_format(path), dpi=150)


def _panels(count: int, height: float, width: float = 4.6) -> tuple[Figure, list[Any]]:
    figure = Figure(figsize=(width * count, height), layout="constrained")
    panels = list(figure.subplots(1, count, squeeze=False)[0])
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels
