"""A made-up language whose similar words, opposites and symmetric patterns are known."""

import random
from functools import cache

KINDS, WORDS_PER_KIND = 20, 40
ENGLISH = {word: word for word in ("and", "or", "from", "to", "of", "the")}
FOREIGN = {"and": "и", "or": "или", "from": "от", "to": "до", "of": "для", "the": "тот"}
LONER = "loner"  # frequent enough to keep, and never in a pattern


def word(kind, number):
    return f"k{kind}w{number}"


def kind_of(planted_word):
    return int(planted_word[1 : planted_word.index("w")])


def opposites(kind):
    return word(kind, 0), word(kind, 1)


@cache
def sentences(count=60_000, seed=0, foreign=False):
    """Words of a kind swap around "and" and "or"; "of" always leads to the next kind."""
    rng = random.Random(seed)
    spelling = FOREIGN if foreign else ENGLISH
    templates = ["X and Y"] * 6 + ["X or Y"] * 2 + ["X of Z"] * 3 + ["from A to B", "the X L"]
    made = []
    for _ in range(count):
        kind = rng.randrange(KINDS)
        x, y = (word(kind, number) for number in rng.sample(range(WORDS_PER_KIND), 2))
        a, b = rng.sample(opposites(kind), 2)
        z = word((kind + 1) % KINDS, rng.randrange(WORDS_PER_KIND))
        filled = spelling | {"X": x, "Y": y, "Z": z, "A": a, "B": b, "L": LONER}
        made.append([filled[token] for token in rng.choice(templates).split()])
    return made


def write(path, corpus):
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in corpus), encoding="utf-8")
    return path


def scored_pairs():
    """Words of one kind score 9, of different kinds 4, and opposites 0."""
    return [
        triple
        for kind in range(KINDS)
        for triple in (
            (word(kind, 2), word(kind, 3), 9),
            (word(kind, 4), word((kind + 1) % KINDS, 5), 4),
            (*opposites(kind), 0),
        )
    ]
