"""The data folder, and a work folder that keeps unpacked text and trained models between runs."""

import lzma
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gensim.models import FastText, KeyedVectors, Word2Vec

from gensim_semreg import SemRegLBLM

_GENSIM_PEERS: dict[str, Callable[..., Any]] = {
    "cbow": Word2Vec,
    "skipgram": lambda **arguments: Word2Vec(sg=1, **arguments),
    "fasttext": FastText,
}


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

    def ptb(self, split: str) -> Path:
        return next((self.data / "ptb").glob(f"*{split}*"))

    def held_out(self, split: str = "test") -> Path:
        return self.data / "english" / f"{split}.txt"

    def parts(self) -> list[Path]:
        """The eight parts of the English corpus, unpacked."""
        return [
            self.made(part.stem, lambda to, part=part: to.write_bytes(lzma.open(part).read()))
            for part in sorted((self.data / "english" / "train").glob("part-*.txt.xz"))
        ]

    def english(self, parts: int = 8) -> Path:
        def join(to: Path) -> None:
            to.write_bytes(b"".join(part.read_bytes() for part in self.parts()[:parts]))

        return self.made(f"english-{parts}.txt", join)

    def plain_model(self) -> Path:
        """Ours at its defaults, on the whole English corpus."""
        return self.made("plain.model", lambda to: SemRegLBLM(self.english()).save(to))

    def plain_vectors(self) -> KeyedVectors:
        return SemRegLBLM.load(self.plain_model(), mmap="r").wv

    def peer_vectors(self, name: str, parts: int = 8) -> KeyedVectors:
        """A gensim model at its defaults."""

        def train(to: Path) -> None:
            model = _GENSIM_PEERS[name](corpus_file=str(self.english(parts)), workers=2)
            model.wv.save_word2vec_format(str(to), binary=True)

        return KeyedVectors.load_word2vec_format(
            self.made(f"{name}-{parts}.bin", train), binary=True
        )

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
