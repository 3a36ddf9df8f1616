"""Starting llama.cpp, with the fastest of its kernels that this processor can run."""

import os

import llama_cpp
from llama_cpp.llama_cpp import _base_path, _lib


def start_backends() -> None:
    """A portable build has a module for each generation of processor, and none linked in.

    Left to itself, llama.cpp would look for them beside Python and in the current folder.
    """
    # A wheel holds copies in place of links, so libggml.so is not the one that libllama uses.
    # Asked of libllama, a symbol comes from the right one; but Windows asks no dependency.
    ggml = _lib
    if os.name == "nt":
        from llama_cpp._ggml import libggml as ggml
    if not ggml.ggml_backend_reg_count():
        ggml.ggml_backend_load_all_from_path(str(_base_path).encode())
    llama_cpp.llama_backend_init()
