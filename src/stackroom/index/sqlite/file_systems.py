"""Whether a folder lies on another machine, where SQLite's write-ahead log cannot be used.

That log needs memory that all processes share: https://sqlite.org/wal.html
"""

import re
import subprocess
import sys
from contextlib import suppress
from functools import cache
from pathlib import Path

_MOUNTS = Path("/proc/self/mounts")
_NETWORKED = re.compile(
    r"nfs\d?|cifs|smb\w*|afs|afpfs|webdav|davfs|9p|drvfs|vboxsf|prl_fs|ceph|lustre|gpfs|beegfs"
    r"|fuse\.(sshfs|glusterfs|ceph\S*|rclone|s3fs|gcsfuse|gvfsd-fuse|vmhgfs-fuse)"
)
_DRIVE_REMOTE = 4


def is_networked(folder: Path) -> bool:
    real = folder.resolve()
    if sys.platform == "win32":
        import ctypes

        return bool(ctypes.windll.kernel32.GetDriveTypeW(real.anchor) == _DRIVE_REMOTE)
    kinds = _mounted() if _MOUNTS.exists() else _mounted_on_bsd()
    kind = next((kinds[name] for name in map(str, (real, *real.parents)) if name in kinds), "")
    return bool(_NETWORKED.fullmatch(kind))


def _mounted() -> dict[str, str]:
    """The kind of file system at each mount point. A later mount covers an earlier one."""
    text = _MOUNTS.read_text(encoding="utf-8", errors="surrogateescape")
    return {
        re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), place): kind
        for place, kind in re.findall(r"^[^ ]+ ([^ ]+) ([^ ]+)", text, re.MULTILINE)
    }


@cache  # It takes a process.
def _mounted_on_bsd() -> dict[str, str]:
    with suppress(OSError):
        listed = subprocess.run(["/sbin/mount"], capture_output=True, text=True, errors="replace")
        return dict(re.findall(r" on (/.*) \((\w+)[^(]*$", listed.stdout, re.MULTILINE))
    return {}
