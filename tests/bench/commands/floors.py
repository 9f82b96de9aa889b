"""The least that a command must do: read its bytes, and inflate them, on all cores.

Each function gives the work for `Bench.floor`. Python's lock is released while it runs.
"""

import ctypes
import os
from concurrent.futures import ThreadPoolExecutor

from harness import CORES, Skipped

PIECE_BYTES = 1 << 20


def on_all_cores(path, pieces, start_thread):
    """Reads each (offset, length), and hands it to the function that `start_thread()` gave."""

    def take(share):
        use = start_thread()
        stored = ctypes.create_string_buffer(max(length for _, length in pieces))
        with open(path, "rb", buffering=0) as file:
            for offset, length in pieces[share::CORES]:
                os.preadv(file.fileno(), [memoryview(stored)[:length]], offset)
                use(stored, length)

    with ThreadPoolExecutor(CORES) as pool:
        list(pool.map(take, range(CORES)))


def reading(*paths):
    def work():
        for path in paths:
            pieces = [(at, PIECE_BYTES) for at in range(0, os.path.getsize(path), PIECE_BYTES)]
            on_all_cores(path, pieces, lambda: lambda stored, length: None)

    return work


def inflating(path, pieces, most_bytes):
    """Of the zlib streams at each (offset, length), none of which gives more than `most_bytes`."""
    try:
        library = ctypes.CDLL("libdeflate.so.0")
    except OSError as error:
        raise Skipped(f"the floor needs libdeflate: {error}") from error
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    library.libdeflate_alloc_decompressor.restype = pointer
    library.libdeflate_zlib_decompress.argtypes = [pointer, pointer, size, pointer, size, pointer]

    def start_thread():
        tool = library.libdeflate_alloc_decompressor()
        values, given = ctypes.create_string_buffer(most_bytes), ctypes.byref(size())

        def inflate(stored, length):
            if library.libdeflate_zlib_decompress(tool, stored, length, values, most_bytes, given):
                raise ValueError(f"{path} has a piece that doesn't inflate")

        return inflate

    return lambda: on_all_cores(path, pieces, start_thread)


def inflating_variable(path, name):
    """Of a deflated variable of NetCDF-4."""
    import h5py

    with h5py.File(path) as file:
        variable = file[name]
        chunks = [variable.id.get_chunk_info(n) for n in range(variable.id.get_num_chunks())]
        most_bytes = variable.dtype.itemsize
        for length in variable.chunks:
            most_bytes *= length
    return inflating(path, [(chunk.byte_offset, chunk.size) for chunk in chunks], most_bytes + 4)
