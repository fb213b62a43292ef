"""Each command gives what the library call that it wraps gives."""

import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.callbacks import CallbackAny2Vec
from gensim.test.utils import datapath
from pytest import approx

from gensim_semreg import (
    JointVectors,
    PatternVectors,
    SemRegLBLM,
    Thesaurus,
    discover_patterns,
    evaluate_opposites,
    specialize,
)
from gensim_semreg.cli import options

QUICK = {"vector_size": 8, "epochs": 2, "workers": 1}
QUICKLY = ["--vector-size", 8, "--epochs", 2, "--workers", 1]
LINES = ["The prime minister said so. He left.", "", "minister The\x1b prime"]


def write(name, text, encoding="utf-8"):
    Path(name).write_text(text, encoding=encoding)
    return name


def test_demo_finds_opposites_and_prefers_real_sentences(shell):
    report = shell.json("demo", "-o", "demo.model")
    opposites = {row["word"]: " ".join(row["farthest"]) for row in report["opposites"]}
    assert "bad -0." in opposites["good"]
    assert "weak -0." in opposites["strong"]
    scores = [row["log-probability"] for row in report["sentence scores"]]
    assert all(real > mixed for real, mixed in zip(scores[::2], scores[1::2], strict=True))
    assert SemRegLBLM.load("demo.model").prose


def test_train_makes_the_librarys_model_from_a_file_or_a_pipe(shell, news):
    expected = SemRegLBLM(news, window=2, validation=news, **QUICK)
    for corpus in news, "-":
        arguments = [corpus, "-o", "m", "--window", 2, "--validation", news, *QUICKLY]
        report = shell.json("train", *arguments, stdin=Path(news).read_bytes())
        assert np.array_equal(SemRegLBLM.load("m").wv.vectors, expected.wv.vectors)
        assert report["history"][-1]["perplexity"] == expected.history[-1].perplexity


def test_every_model_option_reaches_the_model(shell, news):
    values = {int: 2, float: 0.125, bool: True}
    keywords = options.MODEL | options.JOINT_SEMANTICS
    settings = {name: values[kind] for name, (kind, _) in keywords.items()}
    settings |= {"max_final_vocab": 500, "maxent_size": 1024}
    flags = [options.flag(n) + ("" if v is True else f"={v}") for n, v in settings.items()]
    shell.text("train", news, "-o", "m", "--antonyms", write("a.txt", "up down"), *flags)
    assert shell.json("info", "m")["settings"].items() >= settings.items()


def test_german_prose_in_latin_1_is_queried_as_it_was_trained(shell):
    text = "Das Haus ist groß. Der Baum ist z. B. klein, aber schön.\n\n" * 20
    corpus = write("de.txt", text, "latin-1")
    shell.text("train", corpus, "-o", "m", "--language", "de", "--encoding", "latin-1", *QUICKLY)
    assert shell.json("info", "m")["corpus_sentences"] == 40
    assert shell.json("similar", "m", "Groß")
    cased, lower = shell.json("score", "m", stdin="Das ist schön.\ndas ist schön .".encode())
    assert cased == approx(lower)
    assert cased["score"] == approx(SemRegLBLM.load("m").score(["das ist schön."])[0])


def test_resume_finishes_an_interrupted_run(shell, news):
    class Interrupt(CallbackAny2Vec):
        def on_epoch_end(self, model):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        SemRegLBLM(news, checkpoint="c", callbacks=[Interrupt()], **QUICK)
    shell.text("train", news, "-o", "m", "--checkpoint", "c", "--resume")
    assert np.array_equal(SemRegLBLM.load("m").wv.vectors, SemRegLBLM(news, **QUICK).wv.vectors)


def test_frozen_pretrained_vectors_set_the_size_and_stay(shell, news, saved, model):
    shell.text("train", news, "-o", "m", "--pretrained", saved, "--frozen", "--epochs", 1)
    assert SemRegLBLM.load("m").wv["the"] == approx(model.wv["the"])


def test_specialize(shell, saved, model):
    pairs = write("pairs.csv", "north,south,antonym\n")
    shell.text("specialize", saved, "--thesaurus", pairs, "-o", "v.bin", "--workers", 1)
    found = KeyedVectors.load_word2vec_format("v.bin", binary=True)
    assert found.vectors == approx(specialize(model.wv, pairs, workers=1).vectors)


def test_similar_and_opposite(shell, saved, model):
    rankings = {"similar": model.wv.most_similar, "opposite": model.most_opposite}
    for command, rank in rankings.items():
        expected = [
            {"word": word, command: other, "similarity": approx(cosine, abs=1e-5)}
            for word in ("Good", "up")
            for other, cosine in rank(word.lower(), topn=3)
        ]
        assert shell.json(command, saved, "Good", "--topn", 3, "up") == expected
        piped = b"\xef\xbb\xbfGood\r\n\r\nup "
        assert shell.json(command, saved, "-", "--topn", 3, stdin=piped) == expected


@pytest.mark.parametrize("fast", [[], ["--fast"]])
def test_score_gives_one_result_for_each_line(shell, saved, model, fast):
    text, expected = write("t.txt", "\n".join(LINES)), model.score(LINES, normalize=not fast)
    printed = shell.text("score", saved, text, *fast).split()
    assert list(map(float, printed)) == approx(expected, abs=0.001)
    rows = shell.json("score", saved, "--show-text", *fast, stdin=Path(text).read_bytes())
    assert rows == [{"score": approx(s), "text": t} for s, t in zip(expected, LINES, strict=True)]
    perplexity = model.perplexity(text, normalize=not fast)
    assert shell.json("score", saved, text, "--perplexity", *fast)["perplexity"] == perplexity


def test_long_and_empty_streams_are_whole(shell, saved):
    many = b"the end\n" * 10_000
    assert len(shell.json("score", saved, "--fast", stdin=many)) == 10_000
    assert shell.text("score", saved, "--fast", "--show-text", stdin=many).count("end") == 10_000
    assert shell.json("score", saved) == []


def test_a_table_escapes_control_characters(shell, saved):
    table = shell.text("score", saved, write("t.txt", "\n".join(LINES)), "--show-text")
    assert table.splitlines()[3].endswith(r"minister The\x1b prime")


def test_predict(shell, saved, model):
    rows = shell.json("predict", saved, "The", "prime", "--topn", 4)
    found = [(row["next"], row["probability"]) for row in rows]
    assert found == model.predict_output_word(["the", "prime"], 4)
    drawn = shell.json("predict", saved, "-", "--generate", "--seed", 3, stdin=b"The\nHe said")
    expected = [model.generate(opening, seed=3) for opening in ("The", "He said")]
    assert [row["continuation"].split() for row in drawn] == expected


def test_patterns_are_discovered(shell):
    random = np.random.default_rng(0)
    groups = random.integers(60, size=(20_000, 1)) * 5 + random.integers(5, size=(20_000, 2))
    corpus = write("c.txt", "".join(f"w{x} und w{y}\n" for x, y in groups))
    expected = discover_patterns(corpus)[0]
    best = shell.json("patterns", corpus)[0]
    assert (best["pattern"], best["count"]) == ("X und Y", expected.count)


def test_pattern_and_joint_vectors_are_built_and_queried(shell, news, saved, model):
    sparse = PatternVectors(news, "X and Y", min_count=2)
    building = ["patterns", news, "--patterns", "X and Y", "--min-count", 2, "-o", "v"]
    blending = ["--blend", saved, "--weight", 0.25]
    for extra, vectors in ([], sparse), (blending, JointVectors(sparse, model.wv, 0.25)):
        assert shell.json(*building, *extra)["words"] == len(vectors)
        found = [row["similarity"] for row in shell.json("similar", "v", "police")]
        assert found == approx([value for _, value in vectors.most_similar("police")], abs=1e-5)


def test_tuned_pattern_vectors_are_evaluated_and_exported(shell, news):
    sparse = PatternVectors(news, min_count=2)
    words = sparse.index_to_key[:40]
    lines = (f"{a} {b} {sparse.similarity(a, b):.3f}\n" for a, b in combinations(words, 2))
    pairs = write("pairs.txt", "".join(lines))
    expected = sparse.tuned(pairs)
    report = shell.json("patterns", news, "--min-count", 2, "--tune", pairs, "-o", "v")
    assert report.items() >= vars(expected.settings).items()
    found = shell.json("evaluate", "v", "--pairs", pairs)["pairs"]["pearson"]
    assert found == approx(expected.evaluate_word_pairs(pairs)[0][0])
    assert shell.json("export", "v", "-o", "v.bin")["words"] == len(expected)


def test_thesaurus_merges_in_order_and_converts(shell, saved):
    first = write("a.csv", "good,bad,synonym\ngood,zzz,synonym\nup,down,antonym\n")
    merging = ["thesaurus", first, "--antonyms", write("b.txt", "good bad\n"), "--without", "up"]
    report = shell.json(*merging, "--word", "good", "--coverage", saved, "-o", "all.tsv")
    relations = {row["related"]: row["relation"] for row in report["relations"]}
    assert relations == {"bad": "antonym", "zzz": "synonym"}
    assert report["coverage"]["unmatched"] == ["zzz"]
    assert Thesaurus.load("all.tsv").related("good") == {"bad": -1, "zzz": 1}


def test_evaluate_agrees_with_the_library_and_gensim(shell, saved, model):
    questions = write("q.txt", "good: great bad up :: bad\nzzz: up down :: up\n")
    text = write("t.txt", LINES[0])
    pairs, analogies = datapath("wordsim353.tsv"), datapath("questions-words.txt")
    tests = ["--opposites", questions, "--pairs", pairs, "--analogies", analogies]
    antonyms = ["--antonyms", write("a.txt", "good bad")]
    report = shell.json("evaluate", saved, *tests, "--perplexity", text, *antonyms)
    assert report["opposites"]["f1"] == evaluate_opposites(model, questions).f1
    assert report["pairs"]["spearman"] == approx(model.wv.evaluate_word_pairs(pairs)[1][0])
    assert report["analogies"]["accuracy"] == model.wv.evaluate_word_analogies(analogies)[0]
    assert report["perplexity"] == model.perplexity(text, unknown="class")
    assert report["separation"]["auc"] is None
    mean = report["separation"]["cosines"][0]["mean"]
    assert mean == approx(model.wv.similarity("good", "bad"), abs=1e-5)


def test_export(shell, saved, model):
    assert shell.json("export", saved, "-o", "v.txt.gz")["words"] == len(model.wv)
    assert np.array_equal(KeyedVectors.load_word2vec_format("v.txt.gz").vectors, model.wv.vectors)
    report = shell.json("export", saved, "-o", "s.txt", "--output-format", "solr", "--limit", 999)
    assert len(Path("s.txt").read_text("utf-8").splitlines()) == report["rules"] > 0


@pytest.mark.parametrize(
    ("kind", "extra", "label"),
    [
        ("training", [], "training loss per word"),
        ("cosines", [], "antonyms"),
        ("axis", ["--between", "Bad", "good", "--words", "poor", "great"], "poor"),
    ],
)
def test_plot(shell, saved, kind, extra, label):
    shell.text("plot", kind, saved, *extra, "-o", "p.svg")
    assert f"<!-- {label} -->" in Path("p.svg").read_text("utf-8")


def test_info(shell, saved, model):
    assert re.search(rf"^words +{len(model.wv)}$", shell.text("info", saved, "--verify"), re.M)
    installation = shell.json("info")
    assert installation["kernels"] in installation["usable_kernels"]
