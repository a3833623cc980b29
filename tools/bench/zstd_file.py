""".zst files through libzstd, which gpuprove needs anyway; the zstd command may be absent."""

import ctypes
import ctypes.util
from pathlib import Path

# libzstd reports an unknown size, or a bad frame, as one of the two largest 64-bit values.
_SIZE_UNKNOWN = 2**64 - 2


def _library() -> ctypes.CDLL:
    library = ctypes.CDLL(ctypes.util.find_library("zstd") or "libzstd.so.1")
    library.ZSTD_getFrameContentSize.restype = ctypes.c_ulonglong
    library.ZSTD_decompress.restype = ctypes.c_size_t
    library.ZSTD_compress.restype = library.ZSTD_compressBound.restype = ctypes.c_size_t
    return library


def write(path: Path, content: bytes) -> None:
    library, size = _library(), ctypes.c_size_t(len(content))
    frame = ctypes.create_string_buffer(library.ZSTD_compressBound(size))
    length = library.ZSTD_compress(frame, ctypes.c_size_t(len(frame)), content, size, 3)
    path.write_bytes(memoryview(frame)[:length])


def read(path: Path) -> bytes:
    """The content of a file of one frame that states its size."""
    library = _library()
    frame = path.read_bytes()
    frame_size = ctypes.c_size_t(len(frame))
    size = library.ZSTD_getFrameContentSize(frame, frame_size)
    if size < _SIZE_UNKNOWN:
        content = ctypes.create_string_buffer(size)
        if library.ZSTD_decompress(content, ctypes.c_size_t(size), frame, frame_size) == size:
            return content.raw
    raise OSError(f"{path}: cannot decompress")
