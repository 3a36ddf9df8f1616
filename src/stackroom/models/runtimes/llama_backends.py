"""Starting llama.cpp, with the fastest of its kernels that this processor can run."""

import llama_cpp
from llama_cpp._ggml import libggml, libggml_base_path


def start_backends() -> None:
    """A portable build has a module for each generation of processor, and none linked in.

    Left to itself, llama.cpp would look for them beside Python and in the current folder.
    """
    if not libggml.ggml_backend_reg_count():
        libggml.ggml_backend_load_all_from_path(str(libggml_base_path).encode())
    llama_cpp.llama_backend_init()
