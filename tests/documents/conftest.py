import pytest

from stackroom.documents.formats import detect_format, read_document
from stackroom.documents.source import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(name, content, *passwords):
        path = tmp_path / "unnamed"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        options = ReadOptions(scratch=tmp_path, passwords=passwords)
        return list(read_document(path, detect_format(path, name), options))

    return read
