from base64 import b64encode
from urllib.parse import quote

import pytest

from stackroom.core.elements import Gap, Member
from stackroom.core.errors import UnreadableError
from tests.documents.reading import anchor_of, only, text_of, zipped

DECLARED = [
    ("windows-874", "cp874", "ท่าเรือ"),
    ("ISO-8859-8-I", "iso8859-8", "הנמל"),
    ("ks_c_5601-1987", "cp949", "똠 항구"),
    ("Shift_JIS", "cp932", "①港"),
    ("gb2312", "gbk", "镕港"),
    ("x-mac-cyrillic", "mac-cyrillic", "Порт"),
    ("latin1", "cp1252", "5 €"),
    ("ibm850", "cp850", "Größe"),
]


@pytest.mark.parametrize(("label", "codec", "text"), DECLARED)
def test_mail_and_pages_are_read_in_the_set_that_they_declare(read, label, codec, text):
    data = text.encode(codec)
    word = f"=?{label}?B?{b64encode(data).decode()}?="
    mail = (
        f"Subject: Re: {word}\nContent-Type: multipart/mixed; boundary=b\n\n"
        f"--b\nContent-Type: text/plain; charset={label}\n\nBODY\n"
        f'--b\nContent-Type: image/png; name="{word}"\n\nx\n'
        f"--b\nContent-Disposition: attachment; filename*={label}''{quote(data)}\n\nx\n--b--\n"
    )
    parts = read("a.eml", mail.encode().replace(b"BODY", data))
    assert text_of(parts) == f"Subject: Re: {text}\n{text}"
    assert [member.name for member in only(Member, parts)] == [text, text]
    assert text_of(read("a.html", f'<meta charset="{label}"><p>'.encode() + data)) == text


@pytest.mark.parametrize(
    ("declaration", "codec", "text"),
    [
        (r"\mac", "mac_roman", "Zoë à Genève"),
        (r"\pc", "cp437", "Señor Müller"),
        (r"\pca", "cp850", "São João"),
        (r"\ansi\ansicpg866", "cp866", "Порт"),
        (r"\ansi\ansicpg10029", "mac_latin2", "Gdańsk"),
        (r"\ansi\deff3{\fonttbl{\f3\fcharset161 A;}}\plain", "cp1253", "Λιμάνι"),
    ],
)
def test_rtf_is_read_in_the_set_that_it_declares(read, declaration, codec, text):
    escaped = "".join(rf"\'{byte:02x}" for byte in text.encode(codec))
    assert text_of(read("a.rtf", rf"{{\rtf1{declaration} {escaped}}}")) == text


def test_rtf_gives_its_unicode_version_and_refuses_an_unknown_code_page(read):
    assert text_of(read("a.rtf", r"{\rtf1 In {\upr{Gda?sk}{\*\ud{Gda\u324?sk}}}.}")) == "In Gdańsk."
    with pytest.raises(UnreadableError, match="code page, 57002"):
        read("a.rtf", r"{\rtf1\ansicpg57002 x}")


def test_bytes_outside_the_declared_set_make_it_partial(read):
    parts = read("a.html", '<meta charset="utf-8"><p>It is £40.'.encode("cp1252"))
    assert text_of(parts) == "It is �40."
    assert "could not be read" in only(Gap, parts)[0].reason


@pytest.mark.parametrize(
    ("codec", "name"),
    [
        ("utf-8", "é.txt"),
        ("cp866", "Отчёт за год.txt"),
        ("cp932", "会議の記録.txt"),
        ("ascii", "C++ a+b-c"),
    ],
)
def test_an_archives_unmarked_names(read, codec, name):
    raw = name.encode(codec)
    archive = zipped({"~" * len(raw): "x"}).replace(b"~" * len(raw), raw)
    assert [member.name for member in read("a.zip", archive)] == [name]


@pytest.mark.parametrize(
    ("option", "broken"), [("; DelSp=Yes", "12 \n34 is  \n"), ("", "1234 is \n")]
)
def test_flowed_mail_is_joined_at_its_soft_breaks(read, option, broken):
    body = f"Order {broken}Paid.\n> It was \n> Late.\n\nThanks\n-- \nAda"
    parts = read("a.eml", f"Content-Type: text/plain; format=flowed{option}\n\n{body}")
    quoted = "> It wasLate." if option else "> It was Late."
    assert text_of(parts).split("\n") == ["Order 1234 is Paid.", quoted, "Thanks", "--", "Ada"]
    assert anchor_of("Thanks", parts) == f"line {body.splitlines().index('Thanks') + 1}"


PAYMENTS = "date,payee,amount\n" + "".join(f"2024-01-{n},Shop,£{n * 37}\n" for n in range(10, 29))


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.html"])
@pytest.mark.parametrize("text", ["It is £5.", "Total cost: £400 at 20°C", PAYMENTS])
def test_a_pound_sign_is_never_misread_in_silence(read, name, text):
    parts = read(name, text.encode("cp1252"))
    reasons = [gap.reason for gap in only(Gap, parts)]
    assert ("£" in text_of(parts)) != any("on little evidence" in reason for reason in reasons)


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("The price of a berth is £40 a night.", "cp1252"),
        ("Судно вошло в порт в среду, и команда сошла на берег.", "cp1251"),
        ("£5", "utf-8"),
        ("£5 for it", "utf-16"),
    ],
)
def test_an_encoding_that_is_clear_or_western_is_not_reported(read, text, codec):
    parts = read("a.txt", text.encode(codec))
    assert (text_of(parts), only(Gap, parts)) == (text, [])
