"""Every form of a corpus gives the words that `str.split` gives."""

import bz2
import gzip
import lzma
import pickle
from collections import Counter

import numpy as np
import pytest
from gensim.models.word2vec import LineSentence
from hypothesis import given
from hypothesis import strategies as st

from gensim_semreg.corpus import Source, Spool, Vocabulary, count_words
from gensim_semreg.corpus.prose import Prose
from gensim_semreg.corpus.shards import reading_shards

SENTENCES = [["the", "café", "is", "open"], ["a", "<unk>", "antidisestablishmentarian"], ["the"]]
TEXT = "".join(" ".join(sentence) + "\n" for sentence in SENTENCES)


def read_back(corpus, **options):
    with Spool(Source.of(corpus, **options), 2) as spool:
        vocabulary = Vocabulary.select(spool.counts, 1)
        ids = spool.read(0, spool.size, vocabulary.numbering(spool.counts))
    sentences = np.split(ids, np.flatnonzero(ids == 0) + 1)[:-1]
    return [[vocabulary.words[i - 2] for i in sentence[:-1]] for sentence in sentences]


@pytest.mark.parametrize(
    ("name", "content", "encoding"),
    [
        ("plain.txt", TEXT.encode(), "utf-8"),
        ("bom.txt", TEXT.encode("utf-8-sig"), "utf-8"),
        ("windows.txt", TEXT.replace("\n", "\r\n\r\n").encode(), "utf-8"),
        ("mac.txt", TEXT.replace("\n", "\r").encode(), "utf-8"),
        ("unended.txt", TEXT.strip().encode(), "utf-8"),
        ("nbsp.txt", TEXT.replace(" ", "\u00a0").encode(), "utf-8"),
        ("ideographic.txt", TEXT.replace(" ", "\u3000\t").encode(), "utf-8"),
        ("latin.txt", TEXT.encode("latin-1"), "latin-1"),
        ("wide.txt", TEXT.encode("utf-16"), "utf-16"),
        ("a.txt.gz", gzip.compress(TEXT.encode(), mtime=0), "utf-8"),
        ("a.txt.bz2", bz2.compress(TEXT.encode()), "utf-8"),
        ("a.txt.xz", lzma.compress(TEXT.encode()), "utf-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(tmp_path, name, content, encoding):
    path = tmp_path / name
    path.write_bytes(content)
    for corpus in path, str(path), tmp_path, [path], path.as_uri(), LineSentence(str(path)):
        assert read_back(corpus, encoding=encoding) == SENTENCES


def test_iterables():
    for corpus in SENTENCES, iter(SENTENCES), map(tuple, SENTENCES), map(iter, [[], *SENTENCES]):
        assert read_back(corpus) == SENTENCES


@given(
    text=st.text(st.sampled_from("ab \n\r\t\x1c\x85\xa0\u2003\u2028\u3000\x01é語😀"), max_size=200),
    block=st.integers(1, 40),
)
def test_blocks_of_any_size_split_as_str_split_does(tmp_path_factory, text, block):
    path = tmp_path_factory.getbasetemp() / "blocks.txt"
    path.write_bytes(text.encode())
    found = []
    with reading_shards(Source.of(path), 1, block_bytes=block) as shards:
        for shard in shards:
            words = ["\n", *shard.words()]
            found += [words[i] for i in shard.ids]
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    expected = [token for line in lines for token in [*line.split(), "\n"]]
    assert " ".join(found).strip("\n ") == " ".join(expected).strip("\n ")


@given(content=st.binary(max_size=60))
def test_any_bytes_are_read_rightly_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "bytes.txt"
    path.write_bytes(content)
    try:
        expected = Counter(content.decode("utf-8-sig").split())
    except UnicodeDecodeError:
        with pytest.raises(ValueError, match="encoding="):
            count_words(path)
    else:
        assert dict(count_words(path)) == expected


def test_many_distinct_words_are_counted_and_pickle():
    words = [f"w{n}" * (1 + n % 5) for n in np.random.default_rng(0).integers(20_000, size=60_000)]
    counts = count_words([words])
    assert dict(counts) == dict(pickle.loads(pickle.dumps(counts))) == Counter(words)


def test_bad_bytes_are_located(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_bytes(b"fine\nfine\ncaf\xe9\n")
    with pytest.raises(ValueError, match=r"corpus.txt, line 3.*encoding="):
        count_words(path)


def test_a_cut_archive_is_an_error(tmp_path):
    path = tmp_path / "corpus.gz"
    path.write_bytes(gzip.compress(TEXT.encode() * 100)[:-12])
    with pytest.raises(ValueError, match=r"corpus\.gz: cannot unpack"):
        count_words(path)


def test_prose_is_split_across_wrapped_lines(tmp_path):
    path = tmp_path / "book.txt"
    path.write_text("A Title\n\nMr. Ng didn’t pay\n$3.50, alas. Well-known हिन्दी!\n", "utf-8")
    assert list(map(str.split, Prose("en", wrapped=True).split(Source.of(path)).lines)) == [
        ["a", "title"],
        ["mr", ".", "ng", "didn't", "pay", "$", "3.50", ",", "alas", "."],
        ["well-known", "हिन्दी", "!"],
    ]


@given(lengths=st.lists(st.sampled_from([1, 7, 300, 2000]), min_size=1, max_size=12))
def test_a_long_paragraph_is_split_as_its_sentences_are(lengths):
    sentences = ["Dr. Ng paid " + "3.50 and " * length + "left." for length in lengths]
    prose = Prose("en")
    assert prose.sentences(" ".join(sentences)) == [prose.tokens(s) for s in sentences]


def test_a_line_end_ends_a_sentence_of_prose(tmp_path):
    (path := tmp_path / "titles.txt").write_text("A co\u00adop\n<s> The \ufb01rst </s>\n", "utf-8")
    lines = Prose("en").split(Source.of(path)).lines
    assert list(map(str.split, lines)) == [["a", "coop"], ["the", "first"]]
    assert Prose.of("deu") == Prose("de")


def test_sentence_markers_are_no_words(tmp_path):
    (path := tmp_path / "marked.txt").write_text("<s> a <b> </s>\n")
    tokens = path.read_text().split()
    for corpus in path, [tokens], [tuple(tokens)], [iter(tokens)], [np.array(tokens)]:
        assert dict(count_words(corpus)) == {"a": 1, "<b>": 1}


def test_linked_folders_are_read_once(tmp_path):
    for name in "corpus", "more":
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.txt").write_text(name)
    (tmp_path / "corpus" / "link").symlink_to("../more")
    (tmp_path / "more" / "back").symlink_to("../corpus")
    assert dict(count_words(tmp_path / "corpus")) == {"corpus": 1, "more": 1}


def test_a_file_listed_twice_on_an_executor_that_shares_results(tmp_path):
    (first := tmp_path / "a.txt").write_text("x y\n")
    (second := tmp_path / "b.txt").write_text("z\n\n\nz y\n")
    dask = pytest.importorskip("dask.distributed")
    with dask.Client(processes=False, dashboard_address=None) as client:
        counts = count_words([first, second, second], executor=client.get_executor())
    assert (dict(counts), counts.sentences) == ({"x": 1, "y": 3, "z": 4}, 5)
