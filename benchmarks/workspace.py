"""The data folder, and a work folder that keeps unpacked text and trained models between runs."""

import lzma
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from gensim.models import FastText, KeyedVectors, Word2Vec

from gensim_semreg import SemRegLBLM

SEEDS = (1, 2, 3)
FASTTEXT_PARTS = 2
_GENSIM_PEERS = {"cbow": Word2Vec, "skipgram": partial(Word2Vec, sg=1), "fasttext": FastText}


@dataclass(frozen=True)
class Workspace:
    data: Path
    work: Path

    def made(self, name: str, make: Callable[[Path], Any]) -> Path:
        """The named file, which `make` writes unless an earlier run did."""
        path = self.work / name
        if not path.exists():
            self.work.mkdir(parents=True, exist_ok=True)
            draft = path.with_name(f"unfinished-{name}")
            make(draft)
            draft.replace(path)
        return path

    def unpacked(self, packed: Path) -> Path:
        return self.made(
            packed.stem, lambda to: to.write_bytes(lzma.decompress(packed.read_bytes()))
        )

    def first_lines(self, path: Path, count: int) -> Path:
        def write(to: Path) -> None:
            with path.open("rb") as lines:
                to.write_bytes(b"".join(islice(lines, count)))

        return self.made(f"{path.stem}-{count}-lines.txt", write)

    def ptb(self, split: str) -> Path:
        return next((self.data / "ptb").glob(f"*{split}*"))

    def held_out(self) -> Path:
        return self.data / "english" / "test.txt"

    def parts(self) -> list[Path]:
        """The eight parts of the English corpus."""
        return list(map(self.unpacked, sorted((self.data / "english" / "train").glob("part-*.xz"))))

    def english(self, parts: int = 8) -> Path:
        def join(to: Path) -> None:
            to.write_bytes(b"".join(part.read_bytes() for part in self.parts()[:parts]))

        return self.made(f"english-{parts}.txt", join)

    def italian(self) -> Path:
        return self.unpacked(self.data / "italian" / "novels.txt.xz")

    def few_million_words(self) -> Path:
        """Three million words of Italian, on which no speed was tuned."""
        return self.first_lines(self.italian(), 137_000)

    def model_path(self, seed: int = 1) -> Path:
        """Ours at its defaults with WordNet, on the whole English corpus."""

        def train(to: Path) -> None:
            SemRegLBLM(self.english(), thesaurus="wordnet", seed=seed).save(to)

        return self.made(f"ours-{seed}.model", train)

    def model(self, seed: int = 1) -> SemRegLBLM:
        return SemRegLBLM.load(self.model_path(seed))

    def plain_vectors(self, seed: int = 1) -> KeyedVectors:
        model = self.model(seed)
        model.thesaurus = None
        return model.wv

    def peer_vectors(self, name: str) -> KeyedVectors:
        """A gensim model at its defaults. FastText, which is slow, has a quarter of the text."""
        corpus = self.english(FASTTEXT_PARTS if name == "fasttext" else 8)

        def train(to: Path) -> None:
            model = _GENSIM_PEERS[name](corpus_file=str(corpus), workers=2)
            model.wv.save(str(to), separately=[])

        return KeyedVectors.load(str(self.made(f"{name}.kv", train)))

    def kenlm(self, name: str, text: Callable[[Path], Any], order: int) -> Path:
        """An unpruned Kneser-Ney model in KenLM's fastest layout, of what `text` writes."""

        def build(to: Path) -> None:
            corpus, arpa = self.made(f"{name}.kenlm.txt", text), to.with_suffix(".arpa")
            options = ["-o", str(order), "-S", "4G", "-T", str(self.work), "--discount_fallback"]
            for command in (
                ["lmplz", *options, "--text", corpus, "--arpa", arpa],
                ["build_binary", "probing", arpa, to],
            ):
                subprocess.run(command, check=True, capture_output=True)
            arpa.unlink()

        return self.made(f"{name}-{order}.kenlm", build)
