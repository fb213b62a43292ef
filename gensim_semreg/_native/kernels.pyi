import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Counts, Floats, Ids

def cpu_level() -> int: ...

RIVAL_COUNT: int
GAIN_LEVELLING: float

class Relations:
    def __init__(
        self, starts: Ids, partners: Ids, weights: Floats, targets: Floats, repulsion: float
    ) -> None: ...
    def visit(
        self,
        words: Ids,
        steps: Floats,
        rivals: Ids,
        table: Floats,
        anchors: Floats,
        holds: Floats,
    ) -> None: ...

def pair_dots(table: Floats, first: Ids, second: Ids) -> Floats: ...

BLOCK_SIZE: int
POOL_STARTS: int

LONG_HORIZON: int
LONG_MAX_DECAY: float

Index = NDArray[np.uint32]

def mark_repeats(
    index: Index, slot_count: int, seen: NDArray[np.uint64], ids: Ids, first: int, contexts: int
) -> None: ...
def counts_fit(index: Index, values: int) -> bool: ...
def count_slots(index: Index) -> int: ...
def carry_over(
    old_index: Index,
    old_count: int,
    old_values: Floats,
    index: Index,
    slot_count: int,
    values: Floats,
) -> None: ...

class Network:
    def __init__(
        self,
        history: NDArray[np.floating],
        prediction: NDArray[np.floating],
        bias: Floats,
        scales: Floats,
        index: Index,
        slot_count: int,
        values: NDArray[np.floating],
        size: int,
        window: int,
        maxent_order: int,
    ) -> None: ...

def floats_per_own_row(width: int) -> int: ...
def learn(
    network: Network,
    ids: Ids,
    starts: Counts,
    counts: Counts,
    runs: Ids,
    *,
    history_squares: Floats,
    prediction_squares: Floats,
    scale_squares: Floats,
    locks: Floats,
    offsets: Floats,
    masks: Floats | None,
    lots: Floats,
    least_error: float,
    maxent_rate: float,
    feature_decay: float,
    noise_weight: float,
    vector_rate: float,
    scale_rate: float,
    decays: Floats,
    lookback: int,
    copies: Floats,
    merge_period: int,
    seed: int,
    wants_loss: bool,
) -> float: ...
def raw_scores(network: Network, ids: Ids, first: int) -> Floats: ...
def encode(network: Network, ids: Ids, first: int) -> tuple[Floats, NDArray[np.uint64]]: ...
def word_scores(network: Network, h: Floats, hashes: NDArray[np.uint64]) -> Floats: ...
def log_normalisers(
    network: Network, h: Floats, hashes: NDArray[np.uint64]
) -> NDArray[np.float64]: ...

class DecoderState: ...

class Decoder:
    def __init__(
        self,
        network: Network,
        index: dict[str, int],
        unigrams: Floats,
        unknown_cost: float,
        markers: tuple[str, ...],
    ) -> None: ...
    def begin(self, bos: bool) -> DecoderState: ...
    def advance(self, state: DecoderState, word: str) -> tuple[float, DecoderState] | None: ...
    def advance_unknown(self, state: DecoderState) -> tuple[float, DecoderState]: ...
    def finish(self, state: DecoderState) -> float: ...
    def sentence_scores(
        self, sentences: object, bos: bool, eos: bool, takes_unknown: bool
    ) -> Floats | None: ...

TYPO_KINDS: tuple[int, ...]

def fit_subwords(
    table: Floats,
    targets: Floats,
    letters: NDArray[np.uint32],
    ends: Counts,
    samples: Ids,
    min_n: int,
    max_n: int,
    rate: float,
) -> None: ...
