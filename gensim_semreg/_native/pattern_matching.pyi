import numpy as np
from numpy.typing import NDArray

_Ids = NDArray[np.int32]

def find_instances(
    ids: _Ids, margin: int, codes: _Ids, slots: _Ids, frames: _Ids, first_frame: _Ids
) -> _Ids: ...
