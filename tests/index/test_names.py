import pytest

from stackroom.index.store import open_store
from tests.files import archive, lines

FILES = {
    "Contracts/Lease 2019.txt": "One.",
    "Contracts/scan [1].txt": "Two.",
    "Contracts/scan 1.txt": "Three.",
    "Straße/Cafe\u0301 MENU.txt": "Four.",
    "报告/年度.txt": "Five.",
    "100%_sure.txt": "Six.",
    "mail.zip": archive({"inner/Quote.txt": "Seven."}),
    "records.jsonl": lines({"_id": "R-17", "text": "Eight."}),
}


@pytest.mark.parametrize(
    "pattern",
    [
        *("contracts", "./CONTRACTS/", "*lease*", "**/lease 20??.txt", "scan [1].txt", "[!x]*"),
        *("archive/contracts/*", "{}/Contracts", "{}", "*", "STRASSE", "*café*", "报告", "*年度*"),
        *("100%_sure.txt", "quote.txt", "mail.zip", "r-17", "records.jsonl", "*[[]1].txt"),
    ],
)
def test_the_short_cut_loses_no_name(stocked, folder, pattern):
    pattern = pattern.format(folder)
    with open_store(stocked(FILES, vectors=False).path) as store:
        expected = [name for name in store.ledger.names() if name.is_like(pattern)]
        assert store.ledger.names_like(pattern) == expected != []
        assert store.ledger.names_like("caf\udce9") == []
