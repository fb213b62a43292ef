from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg import JointVectors, PatternVectors
from gensim_semreg._util.archive import Archive, write_archive

SAVED = Path(__file__).parent / "data" / "version-1.sp"
KIND = "gensim-semreg pattern vectors"
JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["beta", "other"]), inner),
    max_leaves=3,
)


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "vectors.sp"


def check_refused_or_usable(path):
    try:
        loaded = PatternVectors.load(path)
    except ValueError as error:
        assert str(path) in str(error)
        return
    for word in loaded:
        assert np.isfinite(loaded.most_similar(word, topn=None)).all()
    assert len(loaded.with_settings(beta=2)) > 0


def test_a_file_of_format_version_1_opens_with_its_scores():
    sp = PatternVectors.load(SAVED)
    assert len(sp.patterns) == 11
    assert sp.most_similar("cats", topn=1) == [("dogs", pytest.approx(0.5909, abs=1e-4))]
    assert sp.most_opposite("hot", topn=1) == [("cold", pytest.approx(-0.8059, abs=1e-4))]


def test_a_file_of_another_kind_is_named():
    with pytest.raises(ValueError, match="pattern vectors"):
        JointVectors.load(SAVED)


@given(st.data())
def test_damaged_bytes(scratch, data):
    content = bytearray(SAVED.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place] ^= data.draw(st.integers(1, 255))
    scratch.write_bytes(content[: data.draw(st.sampled_from([None, place]))])
    check_refused_or_usable(scratch)


@given(st.data())
def test_wrong_contents_under_right_checksums(scratch, data):
    facts, arrays = PatternVectors.load(SAVED).packed()
    name = data.draw(st.sampled_from(sorted(arrays)))
    fault = data.draw(st.sampled_from(["value", "value", "short", "missing", "type", "fact"]))
    if fault == "value":
        arrays[name] = arrays[name].copy()
        value = np.array(data.draw(st.sampled_from([-1, 0, 1, 5, 255, 2**31 - 1])))
        arrays[name][data.draw(st.integers(0, len(arrays[name]) - 1))] = value.astype(np.int32)
    elif fault == "short":
        arrays[name] = arrays[name][: data.draw(st.sampled_from([0, 1, -1]))]
    elif fault == "missing":
        del arrays[name]
    elif fault == "type":
        arrays[name] = arrays[name].astype(np.float64)
    else:
        facts[data.draw(st.sampled_from(sorted(facts)))] = data.draw(JSON)
    write_archive(scratch, KIND, Archive(1, facts, arrays))
    check_refused_or_usable(scratch)


def test_a_joint_file_of_format_1_opens():
    joint = JointVectors.load(Path(__file__).with_name("data") / "version-1.joint")
    assert joint.similarity("tea", "milk") == pytest.approx(0.063313, abs=1e-5)
