"""Derives the shipped WordNet table from the database files of Princeton WordNet 3.0.

python scripts/build_wordnet_table.py /usr/share/wordnet ili-map-pwn30.tab

The folder may be Debian's wordnet-base, whose synsets are in Princeton's order but at other
offsets. The true offsets come from the Global WordNet Association's interlingual index.
"""

import argparse

import numpy as np

from gensim_semreg._util.files import numbered_lines
from gensim_semreg.thesaurus.formats.princeton import read_princeton
from gensim_semreg.thesaurus.wordnet import SHIPPED_TABLE, offset_code


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="the folder that holds data.noun and index.noun")
    parser.add_argument("index", help="lines such as: i1, a tab, 00001740-a")
    parser.add_argument("--output", default=SHIPPED_TABLE)
    arguments = parser.parse_args()
    net = read_princeton(arguments.folder)
    rows = [line.split() for _, line in numbered_lines(arguments.index)]
    offsets = np.array([offset_code(*synset.split("-")) for _, synset in rows], np.int32)
    numbers = [f"i{n + 1}" for n in range(net.sense_synsets[-1] + 1)]
    if [number for number, _ in rows] != numbers or (np.diff(offsets) <= 0).any():
        raise SystemExit("the index does not number this wordnet's synsets in their order")
    net.save(arguments.output, offsets)


if __name__ == "__main__":
    main()
