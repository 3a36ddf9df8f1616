"""An ONNX network that runs one input at a time on each core.

Dynamic quantisation scales by the largest activation in the batch, so batching would make a
text's result depend on its neighbours. Running inputs apart also needs no padding.
"""

import platform
from collections.abc import Callable, Mapping, Sequence, Sized
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from stackroom.core.control import checkpoint_for_helpers
from stackroom.core.settings import usable_cores
from stackroom.models.roles import Vectors
from stackroom.models.runtimes.loading import loading
from stackroom.models.runtimes.prepared import Prepared

Item = TypeVar("Item", bound=Sized)
Inputs = Mapping[str, NDArray[Any]]
_FATAL_ONLY = 4
_GRAPH = "graph.onnx"


class Network:
    def __init__(self, path: Path, prepared: Prepared) -> None:
        self._path = path
        self._prepared = prepared

    def run(self, items: Sequence[Item], prepare: Callable[[Item], Inputs]) -> NDArray[np.float32]:
        """One row of output an item."""
        session = self._session
        names = [node.name for node in session.get_inputs()]
        checkpoint = checkpoint_for_helpers()

        def run_one(item: Item) -> Any:
            checkpoint()
            inputs = prepare(item)
            return session.run(None, {name: inputs[name][None] for name in names})[0][0]

        if not items:
            width = session.get_outputs()[0].shape[-1]
            return np.empty((0, width if isinstance(width, int) else 0), np.float32)
        # Longest first, so that the cores finish together.
        order = np.argsort([-len(item) for item in items])
        with ThreadPoolExecutor(min(len(items), usable_cores())) as pool:
            rows = np.stack(list(pool.map(run_one, [items[index] for index in order])))
        return rows[np.argsort(order)]

    def embed(self, items: Sequence[Item], prepare: Callable[[Item], Inputs]) -> Vectors:
        rows = self.run(items, prepare)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(rows / np.maximum(lengths, 1e-12), np.float32)

    @cached_property
    def _session(self) -> Any:
        """Optimising a graph can take ten times as long as loading the result."""
        import onnxruntime

        session = self._prepared.load(
            self._path,
            f"{onnxruntime.__version__} {platform.machine()}",
            write=lambda folder: _open(self._path, optimise=True, save_as=folder / _GRAPH),
            read=lambda folder: _open(folder / _GRAPH, optimise=False),
        )
        with loading(self._path):
            return session or _open(self._path, optimise=True)


def _open(path: Path, *, optimise: bool, save_as: Path | None = None) -> Any:
    import onnxruntime

    levels = onnxruntime.GraphOptimizationLevel
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = _FATAL_ONLY
    # The level above would tie a saved graph to this very processor.
    options.graph_optimization_level = (
        levels.ORT_ENABLE_EXTENDED if optimise else levels.ORT_DISABLE_ALL
    )
    if save_as:
        options.optimized_model_filepath = str(save_as)
        # Weights in a file of their own are mapped, so a vocabulary's unused rows are never read.
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", "weights"
        )
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])
