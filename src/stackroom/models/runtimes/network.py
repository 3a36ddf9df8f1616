"""An ONNX network that runs one input at a time on each core.

Dynamic quantisation scales by the largest activation in the batch, so batching would make a
text's result depend on its neighbours. Running inputs apart also needs no padding.
"""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from stackroom.core.settings import usable_cores
from stackroom.models.roles import Vectors
from stackroom.models.runtimes.loading import loading

Item = TypeVar("Item")
Inputs = Mapping[str, NDArray[Any]]
_FATAL_ONLY = 4


class Network:
    def __init__(self, path: Path) -> None:
        self._path = path

    def run(self, items: Sequence[Item], prepare: Callable[[Item], Inputs]) -> NDArray[np.float32]:
        """One row of output an item."""
        session = self._session
        names = [node.name for node in session.get_inputs()]

        def run_one(item: Item) -> Any:
            inputs = prepare(item)
            return session.run(None, {name: inputs[name][None] for name in names})[0][0]

        if not items:
            width = session.get_outputs()[0].shape[-1]
            return np.empty((0, width if isinstance(width, int) else 0), np.float32)
        with ThreadPoolExecutor(min(len(items), usable_cores())) as pool:
            return np.stack(list(pool.map(run_one, items)))

    def embed(self, items: Sequence[Item], prepare: Callable[[Item], Inputs]) -> Vectors:
        rows = self.run(items, prepare)
        lengths = np.linalg.norm(rows, axis=1, keepdims=True)
        return np.asarray(rows / np.maximum(lengths, 1e-12), np.float32)

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = _FATAL_ONLY
        with loading(self._path):
            return onnxruntime.InferenceSession(self._path, options, ["CPUExecutionProvider"])
