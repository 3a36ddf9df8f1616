"""The only code that uses the network: list a hub repository, and download its files.

huggingface_hub does the transfers. Its `hf_hub_download` would start a killed download afresh, and
its listing retries for minutes before it reports a hub that is down, so the calls below them serve.
"""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import httpx2
from huggingface_hub import constants, get_session, hf_hub_url
from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled
from huggingface_hub.file_download import http_get
from huggingface_hub.utils import build_hf_headers  # type: ignore[attr-defined]

from stackroom.core.checksums import file_hash
from stackroom.core.errors import ModelError

ANSWER_SECONDS = 8.0


class NotServedError(ModelError):
    """The hub answered, and will not give this."""


@dataclass(frozen=True, slots=True, kw_only=True)
class RemoteFile:
    name: str
    bytes: int
    sha256: str | None  # The hub gives it for large files only.
    git_id: str

    def matches(self, path: Path) -> bool:
        if not path.is_file() or path.stat().st_size != self.bytes:
            return False
        if self.sha256:
            return file_hash(path) == self.sha256
        blob = b"blob %d\0" % self.bytes + path.read_bytes()
        return hashlib.sha1(blob, usedforsecurity=False).hexdigest() == self.git_id


class _Counter(AbstractContextManager["_Counter"]):
    """In the place of huggingface_hub's progress bar."""

    def __init__(self, on_bytes: Callable[[int], None], *, initial: int, **_: object) -> None:
        self._on_bytes, self._bytes = on_bytes, initial

    def update(self, count: int) -> None:
        self._bytes += count
        self._on_bytes(self._bytes)

    def __exit__(self, *error: object) -> None:
        pass


class Repository:
    def __init__(self, repo: str, revision: str) -> None:
        self._repo = repo
        self._revision = revision
        self._endpoint = (os.environ.get("HF_ENDPOINT") or constants.ENDPOINT).rstrip("/")

    def list_files(self) -> dict[str, RemoteFile]:
        tree = f"{self._endpoint}/api/models/{self._repo}/tree/{self._revision}?recursive=true"
        url: str | None = tree
        files: dict[str, RemoteFile] = {}
        with self._explaining():
            while url:
                response = get_session().get(
                    url, headers=build_hf_headers(), timeout=ANSWER_SECONDS
                )
                files |= {file.name: file for file in self._parse(response.raise_for_status())}
                url = response.links.get("next", {}).get("url")
        return files

    def download(self, file: RemoteFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        """Complete the file at `path`, keeping what an earlier attempt left if it is right."""
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        attempts = 2 if path.stat().st_size else 1  # What was left may be of an older version.
        for _ in range(attempts):
            with self._explaining():
                self._fetch_rest(file, path, on_bytes)
            if file.matches(path):
                return
            path.write_bytes(b"")
        raise ModelError(
            f"{file.name} of {self._repo} arrived with the wrong checksum, and was discarded. "
            "Try again, and if it recurs check any proxy or mirror on the way."
        )

    def _fetch_rest(self, file: RemoteFile, path: Path, on_bytes: Callable[[int], None]) -> None:
        url = hf_hub_url(self._repo, file.name, revision=self._revision, endpoint=self._endpoint)
        with path.open("ab") as out:
            if (start := out.tell()) < file.bytes:
                counter: Any = partial(_Counter, on_bytes)
                http_get(
                    url,
                    out,
                    resume_size=start,
                    expected_size=file.bytes,
                    headers=build_hf_headers(),
                    tqdm_class=counter,
                )

    def _parse(self, response: httpx2.Response) -> list[RemoteFile]:
        try:
            return [
                RemoteFile(
                    name=entry["path"],
                    bytes=entry["size"],
                    sha256=(entry.get("lfs") or {}).get("oid"),
                    git_id=entry["oid"],
                )
                for entry in response.json()
                if entry["type"] == "file"
            ]
        except (ValueError, KeyError, TypeError) as error:
            raise ModelError(
                f"{self._endpoint} did not answer as a model hub does. "
                "Check HF_ENDPOINT, and whether this network wants you to sign in first."
            ) from error

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except (httpx2.HTTPStatusError, HfHubHTTPError) as error:
            status = error.response.status_code
            refusal = f"{self._endpoint} refused {self._repo} (HTTP {status})."
            if status in (401, 403, 404):
                advice = "Check the name, and for a gated or private model set HF_TOKEN."
                raise NotServedError(f"{refusal} {advice}") from error
            raise ModelError(f"{refusal} Try again later.") from error
        except OfflineModeIsEnabled as error:
            raise ModelError(f"Cannot fetch {self._repo} while HF_HUB_OFFLINE is set.") from error
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = "no answer" if isinstance(error, httpx2.TimeoutException) else error
            raise ModelError(
                f"Cannot reach {self._endpoint} for {self._repo} ({cause}). Check the "
                "connection, HTTPS_PROXY and HF_ENDPOINT, then pull again: downloads resume."
            ) from error
