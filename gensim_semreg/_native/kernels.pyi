from typing import Any

from .._arrays import Floats, Ids

def cpu_level() -> int: ...

RIVAL_COUNT: int
GAIN_LEVELLING: float

class Relations:
    def __init__(self, matrix: Any, margin: float, repulsion: float) -> None: ...
    def visit(
        self,
        words: Ids,
        rates: Floats,
        table: Floats,
        bridges: Floats,
        anchors: Floats,
        holds: Floats,
        rivals: Ids,
    ) -> None: ...

def pair_dots(table: Floats, first: Ids, second: Ids) -> Floats: ...
