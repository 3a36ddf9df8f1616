import pytest

from stackroom.core.elements import Description, Gap, Record
from stackroom.core.errors import UnreadableError
from tests.documents.reading import anchor_of, only, records, text_of

COSTS = [{"Item": "Café rope", "Cost": "4,50"}, {"Item": "Tar", "Cost": "5"}]


def test_wrapped_lines_are_joined_and_keep_their_numbers(read):
    parts = read("a.txt", "Notes\r\n\r\nThe pier was closed\r\nfor repairs.\r\n- Rope\r\n- Tar")
    assert text_of(parts) == "Notes\nThe pier was closed for repairs.\n- Rope\n- Tar"
    assert anchor_of("repairs", parts) == "line 4"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("The café’s “price” is 5 € in São Paulo.", "cp1252"),
        ("The price of a berth is £40 a night.", "cp1252"),
        ("The invoice for the harbour works came to £4,200 and was paid on Friday.", "cp1252"),
        ("Statek wpłynął do portu w środę, a załoga zeszła na ląd wieczorem.", "cp1250"),
        ("Судно вошло в порт в среду, и команда сошла на берег.", "cp1251"),
        ("Судно вошло в порт в среду, и команда сошла на берег.", "koi8-r"),
        ("Το πλοίο μπήκε στο λιμάνι την Τετάρτη το πρωί.", "cp1253"),
        ("本公司今年的收益大幅增加，董事会对此表示满意。", "gbk"),
        ("5 €", "utf-8"),
        ("会議は明日、東京で開かれます。", "cp932"),
        ("Zażółć 東京", "utf-16"),
        ("No byte order mark here", "utf-16-le"),
        ("Zażółć 東京", "utf-8-sig"),
    ],
)
def test_encodings(read, text, encoding):
    assert text_of(read("a.txt", text.encode(encoding))) == text


def test_markdown(read):
    parts = read(
        "a.MD",
        "---\ntitle: Lease\ndate: 2020-05-06\n---\n# Lease\n## Terms\n"
        "Rent is **due** [monthly](http://example.org)\nin advance.\n\n"
        "| Item | Cost |\n|--|--|\n| Café rope | 4,50 |\n| Tar | 5 |\n\n"
        "```\n# code\n```\n\n[^1]: Ibid.",
    )
    assert only(Description, parts) == [Description(title="Lease")]
    assert "Rent is due monthly in advance." in text_of(parts)
    assert records(parts) == COSTS
    lines = [anchor_of(words, parts) for words in ("advance", "Tar", "# code", "Ibid")]
    assert lines == ["line 8", "line 13", "line 16", "line 19"]
    assert parts[-1].section == ("Lease", "Terms")


@pytest.mark.parametrize(
    "content",
    [
        'Item,Cost\nCafé rope,"4,50"\nTar,5',
        "Costs, all ports\r\n\r\nItem;Cost\r\nCafé rope;4,50\r\n;\r\nTar;5\r\n".encode("cp1252"),
        "Item\tCost\nCafé rope\t4,50\nTar\t5\n".encode("utf-16"),
        'sep=|\nItem|Cost\n"Café\nrope"|4,50\nTar|5\n',
    ],
)
def test_delimited_files_as_people_save_them(read, content):
    assert records(read("a.csv", content)) == COSTS


def test_an_unclosed_quotation_mark_costs_one_line(read):
    parts = read("a.csv", 'Item,Cost\n"Rope,4\nTar,5\n')
    assert records(parts)[-1] == {"Item": "Tar", "Cost": "5"}
    assert "Line 2" in only(Gap, parts)[0].reason


def test_a_collection_names_its_bad_lines(read):
    lines = ['{"_id": 1, "text": "a"}', "", "{oops", '{"_id": "1", "text": "b"}', '{"_id": "2"}']
    parts = read("a.jsonl", "\n".join(lines))
    assert only(Record, parts) == [Record(id="1", title="", text="a")]
    assert [gap.reason for gap in only(Gap, parts)] == [
        "Line 3 is not valid JSON.",
        "Line 4 repeats the _id '1' of line 1.",
        'Line 5 has no "text" string.',
    ]


def test_other_json_lines_are_not_a_collection(read):
    with pytest.raises(UnreadableError, match="not a collection"):
        read("log.jsonl", '{"level": "info"}\n')


def test_a_quoted_paragraph_reads_as_one(read):
    text = "> The crane is out of\n> service this week.\n>\n> > It was\n> > mended.\nthanks\n"
    assert text_of(read("a.txt", text)).split("\n") == [
        "> The crane is out of service this week.",
        "> > It was mended.",
        "thanks",
    ]
