"""Products with a matrix that is laid out once, and then used at every time step.

A library's product lays its operands out anew at each call, which costs more than the arithmetic
when a step has few sentences.
"""

from math import prod
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.core.codegen import get_host_cpu_features
from numba.extending import intrinsic

# A tile of the result stays in vector registers while it is summed, and fills most of them.
TILE_ROWS = 6
TILE_COLUMNS = 32 if "+avx512f" in get_host_cpu_features() else 16
_ALIGNMENT = 64  # Bytes. TensorFlow takes over an array that starts on one, and copies any other.

# Not cached on disk, since Numba would load its cache as a pickle.
compiled = numba.njit(nogil=True, error_model="numpy", fastmath={"contract"})


def aligned_empty(*shape: int) -> np.ndarray:
    size = 4 * prod(shape)
    memory = np.empty(size + _ALIGNMENT, np.uint8)
    start = -memory.ctypes.data % _ALIGNMENT
    return memory[start : start + size].view(np.float32).reshape(shape)


def widened(matrix: np.ndarray) -> np.ndarray:
    """With the columns of zeros that make its width a whole number of tiles."""
    spare = -matrix.shape[1] % TILE_COLUMNS
    return np.pad(matrix, [(0, 0), (0, spare)]) if spare else matrix


def to_panels(matrix: np.ndarray) -> np.ndarray:
    """From (depth, width) to (panels, depth, TILE_COLUMNS). Zeros fill up the last panel."""
    depth, (whole, rest) = len(matrix), divmod(matrix.shape[1], TILE_COLUMNS)
    panels, cut = aligned_empty(whole + bool(rest), depth, TILE_COLUMNS), whole * TILE_COLUMNS
    panels[:whole] = matrix[:, :cut].reshape(depth, whole, TILE_COLUMNS).swapaxes(0, 1)
    if rest:
        panels[whole] = widened(matrix[:, cut:])
    return panels


@compiled
def multiply(left: np.ndarray, panels: np.ndarray, result: np.ndarray) -> None:
    """Writes `left` (rows, depth) times the panels' matrix to the first rows of `result`.

    `result` must have been `widened`.
    """
    for panel in range(len(panels)):
        for row in range(0, len(left), TILE_ROWS):
            _tile(left, panels, result, row, panel)


@intrinsic
def _tile(_: Any, left: Any, panels: Any, result: Any, row: Any, panel: Any) -> Any:
    """One tile of `multiply`, in LLVM's own terms, since Numba has no type for a register."""
    vector = ir.VectorType(ir.FloatType(), TILE_COLUMNS)
    from_first_lane = ir.VectorType(ir.IntType(32), TILE_COLUMNS)(None)

    def emit(context: Any, build: Any, signature: Any, arguments: Any) -> None:
        kinds = signature.args
        arrays = [context.make_array(kinds[n])(context, build, arguments[n]) for n in range(3)]
        left, panels, result = range(3)
        first, panel = arguments[3:]
        number = first.type

        def at(array: int, *index: Any) -> Any:
            return cgutils.get_item_pointer(context, build, kinds[array], arrays[array], index)

        def vector_at(array: int, *index: Any) -> Any:
            return build.bitcast(at(array, *index), vector.as_pointer())

        height, depth = cgutils.unpack_tuple(build, arrays[left].shape)
        rows = [build.add(first, number(n)) for n in range(TILE_ROWS)]
        # A tile that overhangs the last row repeats its own first one.
        rows = [build.select(build.icmp_signed("<", row, height), row, first) for row in rows]
        sums = [cgutils.alloca_once_value(build, vector(None)) for _ in rows]
        with cgutils.for_range(build, depth) as loop:
            weights = build.load(vector_at(panels, panel, loop.index, number(0)), align=4)
            for row, total in zip(rows, sums, strict=True):
                factor = build.load(at(left, row, loop.index))
                lone = build.insert_element(vector(None), factor, number(0))
                spread = build.shuffle_vector(lone, lone, from_first_lane)
                term = build.fmul(spread, weights, flags=["contract"])
                build.store(build.fadd(build.load(total), term, flags=["contract"]), total)
        column = build.mul(panel, number(TILE_COLUMNS))
        for row, total in zip(rows, sums, strict=True):
            build.store(build.load(total), vector_at(result, row, column), align=4)

    return numba.void(left, panels, result, row, panel), emit
