"""What a chat model's replies have in common, whether it runs here or on a server."""

import re

_OPEN = r"(?:<think(?:ing)?>|\[THINK\])"
_CLOSE = r"(?:</think(?:ing)?>|\[/THINK\])"
REASONING_TAG = re.compile(f"{_OPEN}|{_CLOSE}")


def strip_reasoning(text: str) -> str:
    """Also when the reasoning was cut off, or its opening tag was part of the prompt."""
    text = re.sub(rf"{_OPEN}.*?(?:{_CLOSE}|\Z)", "", text, flags=re.DOTALL)
    return re.split(_CLOSE, text)[-1].strip()
