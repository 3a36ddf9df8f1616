import datetime
import io
import random
import re
import struct
import tracemalloc
import zipfile
from email.message import EmailMessage

import pytest
import pyzipper
from compressed_rtf import compress

from stackroom.core import limits
from stackroom.core.elements import Description, Gap, Member
from stackroom.core.errors import UnreadableError
from tests.documents.reading import compound_file, only, records, text_of, zipped


def letter(subject="Café dues"):
    message = EmailMessage()
    message["From"], message["To"] = "Zoë <z@example.org>", "office@example.org"
    message["Subject"], message["Date"] = subject, "Mon, 04 Mar 2019 23:30:00 -0800"
    message.set_content("The dues are late.")
    return message


def outlook_item(header_bytes, numbers=(), **streams):
    """`t0037` is a text property and `b3701` a binary one."""
    table = b"".join(struct.pack("<2xH4xQ", tag, value) for tag, value in numbers)
    item = {"__properties_version1.0": bytes(header_bytes) + table}
    for key, value in streams.items():
        is_text = key[0] == "t"
        name = f"__substg1.0_{key[1:]}{'001F' if is_text else '0102'}"
        item[name] = value.encode("utf-16-le") if is_text else value
    return item


def test_mail_keeps_its_headers_and_hands_over_its_attachments(read):
    message = letter()
    message.add_attachment(b"%PDF", "application", "pdf", filename="devis été.pdf")
    message.add_attachment(letter("Earlier"))
    parts = read("a.eml", bytes(message))
    assert parts[0] == Description(
        title="Café dues", date=datetime.date(2019, 3, 4), date_from="header"
    )
    assert text_of(parts) == (
        "From: Zoë <z@example.org>\nTo: office@example.org\n"
        "Date: Mon, 04 Mar 2019 23:30:00 -0800\nSubject: Café dues\nThe dues are late."
    )
    quote, forwarded = only(Member, parts)
    assert quote == Member(name="devis été.pdf", data=b"%PDF")
    assert read(forwarded.name, forwarded.data)[0].title == "Earlier"


def test_only_the_richest_version_is_read(read):
    message = letter()
    message.add_alternative("<table><tr><td>Item<td>Cost<tr><td>Tar<td>5</table>", subtype="html")
    parts = read("a.eml", bytes(message))
    assert records(parts) == [{"Item": "Tar", "Cost": "5"}]
    assert "late" not in text_of(parts)


def test_old_mail_with_no_character_set(read):
    body = "The price of a berth is £40 a night."
    raw = f"From: Smith, J.; <j@>\nSubject: Café bill\nDate: soon\n\n{body}".encode("cp1252")
    expected = f"From: Smith, J.; <j@>\nDate: soon\nSubject: Café bill\n{body}"
    assert text_of(read("a.eml", raw)) == expected


@pytest.mark.parametrize("ending", [b"\r", b"\r\n", b" \n"])
def test_line_endings_do_not_change_a_message(read, ending):
    message = letter()
    message.add_attachment(b"Quote", "application", "pdf", filename="a.pdf")
    raw = re.sub(rb"(?<=.)\n" if ending == b" \n" else rb"\n", ending, bytes(message))
    assert read("a.eml", raw) == read("a.eml", bytes(message))


def test_sealed_and_cut_mail_is_partial(read):
    sealed = b"From: a@example.org\nContent-Type: application/pkcs7-mime\n\nAAAA"
    assert "sealed" in only(Gap, read("a.eml", sealed))[0].reason
    message = letter()
    message.add_attachment(bytes(900), "application", "pdf", filename="a.pdf")
    assert only(Gap, read("a.eml", bytes(message)[:-400])) == [
        Gap(reason="The message is cut short.")
    ]


def test_a_mailbox_yields_its_messages(read):
    separator = b"From z@example.org Mon Mar  4 10:00:00 2019\n"
    first = bytes(letter("One")) + b"\nFrom here on\n>From there\n"
    members = read("Inbox", separator + first + separator + bytes(letter("Two")))
    messages = [read(member.name, member.data) for member in members]
    assert [parts[0].title for parts in messages] == ["One", "Two"]
    assert text_of(messages[0]).endswith("From here on\nFrom there")


def test_outlook(read):
    sent = 131_961_744_000_000_000  # 4 March 2019, in tenths of a microsecond since 1601.
    inner = outlook_item(24, t0037="Earlier", b1009=compress(rb"{\rtf1 Rich words}"))
    inner["__attach_version1.0_#0"] = outlook_item(8, t3707="b.txt", b3701=b"Inner")
    tree = outlook_item(32, [(0x39, sent)], t0037="Dues", t0C1A="Zoë", t1000="Late.") | {
        "__recip_version1.0_#0": outlook_item(8, [(0xC15, 2)], t3001="Al", t3003="a@example.org"),
        "__attach_version1.0_#0": outlook_item(8, t3707="é.txt", b3701=b"Quote"),
        "__attach_version1.0_#1": outlook_item(8, t3001="Fwd") | {"__substg1.0_3701000D": inner},
        "__attach_version1.0_#2": outlook_item(8, t3707="linked.doc"),
    }
    parts = read("a.msg", compound_file(tree))
    assert parts[0] == Description(title="Dues", date=datetime.date(2019, 3, 4), date_from="header")
    assert text_of(parts).startswith("From: Zoë\nCc: Al <a@example.org>")
    assert "linked.doc" in only(Gap, parts)[0].reason
    quote, forwarded = only(Member, parts)
    assert quote == Member(name="é.txt", data=b"Quote")
    assert text_of(read(forwarded.name, forwarded.data)) == "Subject: Earlier\nRich words"
    assert read("a.msg", compound_file(tree)) == parts


def test_zip_names_are_only_labels(read, tmp_path):
    parts = read("a.zip", zipped({"dir/": "", "../../été.txt": "a", "dir\\b.txt": "b"}))
    assert parts == [Member(name="été.txt", data=b"a"), Member(name="dir/b.txt", data=b"b")]
    assert [path.name for path in tmp_path.iterdir()] == ["unnamed"]


def test_a_member_that_is_too_large_or_damaged_costs_only_itself(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 100)
    data = bytearray(zipped({"bad": "x" * 50, "big": "x" * 101, "good": "x"}))
    data[34] ^= 0xFF
    bad, big, good = read("a.zip", bytes(data))
    assert "damaged" in bad.problem
    assert "limit" in big.problem
    assert good.data == b"x"


def test_zip_passwords(read):
    file = io.BytesIO()
    with pyzipper.AESZipFile(file, "w", encryption=pyzipper.WZ_AES) as archive:
        archive.setpassword(b"right")
        archive.writestr("a.txt", "Secret")
    assert read("a.zip", file.getvalue(), "wrong", "right") == [
        Member(name="a.txt", data=b"Secret")
    ]
    with pytest.raises(UnreadableError, match=r"none of those given.*--passwords FILE"):
        read("a.zip", file.getvalue(), "wrong")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_that_understates_its_size_is_not_inflated(read, method):
    honest = random.Random(0).randbytes(5_000)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        archive.writestr("honest", honest)
        archive.writestr("liar", bytes(60_000_000))
        archive.getinfo("liar").file_size = 100_000
    tracemalloc.start()
    first, second = only(Member, read("a.zip", file.getvalue()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert first.data == honest
    assert "CRC" in second.problem
    assert peak < 50_000_000


def test_a_package_in_a_method_without_a_cap_is_refused(read):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_BZIP2) as archive:
        archive.writestr("word/document.xml", "<document/>")
    with pytest.raises(UnreadableError, match="compressed in a way"):
        read("a.docx", file.getvalue())
