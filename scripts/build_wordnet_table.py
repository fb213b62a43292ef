"""Derives the shipped WordNet table from the database files of Princeton WordNet 3.0.

python scripts/build_wordnet_table.py /usr/share/wordnet    # Debian's wordnet-base
"""

import argparse

from gensim_semreg.thesaurus.princeton import read_princeton
from gensim_semreg.thesaurus.wordnet import SHIPPED_TABLE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", help="the folder that holds data.noun and index.noun")
    parser.add_argument("--output", default=SHIPPED_TABLE)
    arguments = parser.parse_args()
    read_princeton(arguments.folder).save(arguments.output)


if __name__ == "__main__":
    main()
