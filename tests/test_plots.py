import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import common_texts
from pytest import approx

from gensim_semreg import SemRegLBLM, Thesaurus
from gensim_semreg.plots import plot_axis, plot_cosines, plot_training, save_figure

NOT_A_FORMULA = r"$\bad$"


@pytest.fixture
def vectors():
    keyed = KeyedVectors(2)
    rows = [[1, 0], [-1, 0], [0.6, 0.8], [0, 1]]
    keyed.add_vectors(["hot", "cold", "warm", NOT_A_FORMULA], np.array(rows, np.float32))
    return keyed


def test_the_training_curve_is_the_history():
    model = SemRegLBLM(common_texts, min_count=1, validation=common_texts, compute_loss=True)
    perplexity, loss = (axes.lines[0].get_ydata() for axes in plot_training(model).axes)
    assert list(perplexity) == [epoch.perplexity for epoch in model.history]
    assert list(loss) == [epoch.loss / epoch.words for epoch in model.history]


def test_a_model_with_no_curve_says_how_to_get_one():
    with pytest.raises(ValueError, match="validation="):
        plot_training(SemRegLBLM(common_texts, min_count=1))


def test_histograms_peak_at_the_pairs_cosines(vectors, tmp_path):
    thesaurus = Thesaurus([("hot", "warm")], [("hot", "cold")])
    figure = plot_cosines({"one": vectors, NOT_A_FORMULA: vectors}, thesaurus)
    assert len(figure.axes) == 2
    drawn = {patch.get_label(): patch.get_data() for patch in figure.axes[1].patches}
    peaks = {label: data.edges[data.values.argmax()] for label, data in drawn.items()}
    assert (peaks["antonyms"], peaks["synonyms"]) == approx((-1, 0.6), abs=0.05)
    save_figure(figure, tmp_path / "p.png")
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


def test_an_axis_places_words_between_its_ends_and_keeps_them_as_text(vectors, tmp_path):
    figure = plot_axis(vectors, "cold", "hot")
    (axes,) = figure.axes
    labels = [label.get_text() for label in axes.get_yticklabels()]
    assert labels == ["cold", NOT_A_FORMULA, "warm", "hot"]
    assert axes.collections[1].get_offsets()[:, 0].tolist() == approx([-1, 0, 0.6, 1])
    save_figure(figure, tmp_path / "p.pdf")
    assert (tmp_path / "p.pdf").read_bytes().startswith(b"%PDF")


def test_an_axis_needs_two_different_ends(vectors):
    with pytest.raises(ValueError, match="no axis"):
        plot_axis(vectors, "hot", "hot")
