"""Every public name explains its arguments, and has an example that runs."""

import copy
import doctest
import inspect
import re
import sys
from functools import cache

import pytest
from gensim.test.utils import lee_corpus_list

import gensim_semreg
from gensim_semreg import SemRegLBLM, Thesaurus, plots
from gensim_semreg.corpus import count_words

# For the package's own use, and left out of the reference too.
INTERNAL = re.compile(r"to_arrays|from_archive|(un)?packed|similarities_\w+|match_pairs")
TOP = [getattr(gensim_semreg, name) for name in gensim_semreg.__all__]
TOP += [count_words, plots.plot_training, plots.plot_cosines, plots.plot_axis, plots.save_figure]


def members(owner):
    for name in dir(owner) if inspect.isclass(owner) else ():
        if name[0] == "_" or INTERNAL.fullmatch(name):
            continue
        function = getattr(getattr(owner, name), "fget", getattr(owner, name))
        is_ours = str(getattr(function, "__module__", "")).startswith("gensim_semreg")
        if is_ours and function.__name__ == name:  # not a setting, nor a refusal
            yield function


PUBLIC = [(None, top) for top in TOP] + [(top, m) for top in TOP for m in members(top)]
each_name = pytest.mark.parametrize(
    ("owner", "named"), PUBLIC, ids=lambda x: getattr(x, "__name__", "")
)


def run_example(named, names):
    example = doctest.DocTestParser().get_doctest(named.__doc__, names, named.__name__, None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example, clear_globs=False)
    assert outcome.attempted and not outcome.failed
    return example.globs


@cache
def names_after_example(top):
    return run_example(top, dict(vars(sys.modules[top.__module__])))


@each_name
def test_each_argument_is_named_and_explained(owner, named):
    arguments = inspect.signature(named).parameters
    assert all(a.kind not in (a.VAR_KEYWORD, a.VAR_POSITIONAL) for a in arguments.values())
    explained = re.findall(r"(?m)^    (\w+): ", inspect.getdoc(named))
    assert explained == [name for name in arguments if name != "self"]


@each_name
def test_the_example_runs(owner, named):
    """A method's example goes on from that of its class."""
    names = names_after_example(owner or named)
    if owner:
        run_example(named, names | {"model": copy.deepcopy(names.get("model"))})


def test_what_a_notebook_shows():
    thesaurus = Thesaurus([("<b>", "good")], [("good", "bad")])
    model = SemRegLBLM([["<b>"] * 9999, *lee_corpus_list], thesaurus=thesaurus, epochs=1)
    assert "1,751 words: &#x27;&lt;b&gt;" in model._repr_html_()
    assert "&lt;b&gt; - good" in thesaurus._repr_html_()
    assert "good - bad" in thesaurus._repr_html_()
    assert "0 words" in SemRegLBLM()._repr_html_()
    assert "<td" in Thesaurus()._repr_html_()
