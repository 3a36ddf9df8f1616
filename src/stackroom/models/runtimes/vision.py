"""A vision model that the user named: a GGUF file with its projector, or one on a server."""

import base64
from ctypes import c_void_p
from pathlib import Path
from typing import Any

from stackroom.core.errors import ModelError
from stackroom.core.settings import usable_cores
from stackroom.models.folder import Model
from stackroom.models.install.checkpoints import is_projector
from stackroom.models.runtimes.loading import encodable, loading
from stackroom.models.runtimes.replies import strip_reasoning

REPLY_TOKENS = 48
_WINDOW = 4096


def picture_message(prompt: str, picture: bytes) -> dict[str, Any]:
    """In OpenAI's form. The picture travels inside it, so that nothing is fetched."""
    kind = "png" if picture.startswith(b"\x89PNG") else "jpeg"
    url = f"data:image/{kind};base64,{base64.b64encode(picture).decode()}"
    parts = [{"type": "image_url", "image_url": {"url": url}}, {"type": "text", "text": prompt}]
    return {"role": "user", "content": parts}


class GgufVision:
    def __init__(self, model: Model) -> None:
        from llama_cpp import Llama, mtmd_cpp
        from llama_cpp._logger import llama_log_callback
        from llama_cpp.llama_chat_format import MTMDChatHandler

        # Or the projector prints its progress, whatever `verbose` says.
        mtmd_cpp.mtmd_helper_log_set(llama_log_callback, c_void_p())
        paths = [model.folder / file.name for file in model.manifest.files]
        weights, *_, projector = sorted(paths, key=lambda path: is_projector(path.name))
        self._path: Path = weights
        with loading(weights):
            self._llama: Any = Llama(
                str(weights),
                chat_handler=MTMDChatHandler(clip_model_path=str(projector), verbose=False),
                n_ctx=_WINDOW,
                n_threads=usable_cores(),
                n_threads_batch=usable_cores(),
                verbose=False,
            )

    def read_picture(self, prompt: str, picture: bytes) -> str:
        message = picture_message(encodable(prompt), picture)
        try:
            reply = self._llama.create_chat_completion(
                [message], max_tokens=REPLY_TOKENS, temperature=0
            )
        except (ValueError, RuntimeError) as error:
            raise ModelError(
                f"The vision model {self._path} failed: {error}. Check that the projector "
                "beside it is its own."
            ) from error
        choice = reply["choices"][0]
        is_whole = choice["finish_reason"] == "stop"
        return strip_reasoning(choice["message"]["content"] or "") if is_whole else ""

    def close(self) -> None:
        self._llama.close()
