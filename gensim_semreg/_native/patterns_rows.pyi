import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

class Rows:
    def __init__(self, matrix: csr_array) -> None: ...

def largest_products(
    left: Rows, right: Rows, skipped: NDArray[np.int32], count: int
) -> tuple[NDArray[np.int32], NDArray[np.float32]]: ...
def product_norms(left: Rows, right: Rows) -> NDArray[np.float32]: ...
