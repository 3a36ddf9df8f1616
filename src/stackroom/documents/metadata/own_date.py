"""The date that a document gives itself, told from those it mentions by where it stands.

No date is better than a wrong one, since filters and "the later source" rest on it.
"""

import datetime
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from stackroom.documents.metadata.lines import Line, Lines
from stackroom.documents.metadata.preamble import defined_date, preamble_date
from stackroom.text.conventions import conventions_of
from stackroom.text.dates import WEEKDAY, Date, DateOrder, find_dates, parse_date

_MOST_DATELINES = 2  # With more it is a log, a ledger or a diary.
_COVER_LINES = 200  # A cover and a table of contents may come before the opening sentence.
_BLOCK_LINES = 12  # Of a signature block.
_FOOT_LINES = 6
_FLAGS = re.IGNORECASE

_KINDS = (
    "issue|publication|release|document|report|letter|memo|notice|meeting|minutes|invoice"
    "|statement|quote|quotation|agreement|contract"
)
_REVISED = r"(?:last )?(?:revised|updated|amended|modified)|revision date"
_OWN_LABEL = re.compile(
    rf"(?:(?:{_KINDS}) )?dated?|date (?:of (?:the |this )?(?:{_KINDS})|issued|signed|and time)"
    rf"|issued|published|sent|for release|{_REVISED}"
    r"|(?:rechnungs|ausstellungs)?datum|stand|fecha|дата|日期|日付",
    _FLAGS,
)
_WEAK_LABEL = re.compile(r"effective(?: date| from)?|adopted|approved|prepared", _FLAGS)
_PERIOD_END = re.compile(r"\b(?:year|period|quarter|months|weeks) end(?:ed|ing)$", _FLAGS)
_MEETING = re.compile(
    r"(?:minutes\b|(?:an?|the) [^.]{0,40}meeting\b(?=.* was )|(?:\w+ )?meeting\b)"
    r".*(?<!be )\bheld\b.{0,120}",
    _FLAGS,
)
_FIELD_START = re.compile(r"[,;·•|–—(\t]|\. | - |  |\S*\d\S* ")
# What belongs to the date itself, as in "on Monday, the" or "11 to".
_LEAD_IN = re.compile(
    rf"(?:\b(?:{WEEKDAY}|this|the|den|le|il|(?<=, )a|\d\d? ?(?:to|and|[-–&])) ?)*$", _FLAGS
)
_PREPOSITION = re.compile(r" ?\b(?:on|as of)$", _FLAGS)
_ENDS_FIELD = re.compile(r"""["']?(?:$|[.,;)\tT]| ?[(·•|–—-]| at | \d\d?[:.]\d\d| [A-Z]|  | г\.)""")
_RANGE = re.compile(r" ?(?:[-–—]|to|until|through|and) ?", _FLAGS)
_ASKS_FOR_DATE = re.compile(
    r"(?::|\b(?:date[ds]?|due|deadline|ended|on|by|of|until))$|^date ", _FLAGS
)
_NEWS = re.compile(r"\)? ?(?:[–—]|--|/\w+/|\([A-Z ]+\) ?[–—-])")
_OTHER_OCCASION = re.compile(r"^(?:\d+[.)]|[•*-]) |\b(?:next|last|previous|due|be)\b", _FLAGS)
_SIGNATURE = re.compile(r"/s/|\b(?:sign(?:ed|ature)|(?:by|name|title|its):|witness)", _FLAGS)
_TESTIMONIUM = re.compile(
    r"(?:in witness whereof\b[^.]* (?:on|as of|effective)|in witness whereof\b[^.]*[a-z,]"
    r"|(?:signed|executed|dated|(?:agreed|accepted)(?: and \w+)?(?: to)?)"
    r"(?: (?:at|in) [^.]{0,40})?)"
    r"(?: on| as of)?|fait à [^.]{0,40}",
    _FLAGS,
)


@dataclass(frozen=True, slots=True, kw_only=True)
class _Mention:
    date: Date
    line: Line
    before: str  # Its line up to it; where that is nothing, a label above it.
    after: str

    @property
    def label(self) -> str:
        """The words of its own field that lead up to it."""
        text = re.sub(r" ?\([^()]*\)", "", self.before).rstrip(":： \t\"'")
        return _PREPOSITION.sub("", _FIELD_START.split(text)[-1].strip())

    @property
    def is_set_apart(self) -> bool:
        return not self.line.is_prose and bool(_ENDS_FIELD.match(self.after))

    @property
    def is_labelled(self) -> bool:
        """Not as in "Your letter, dated", where the label is that of something else."""
        refers = self.label[:1].islower() and self.label.startswith("dated") and "," in self.before
        return self.is_set_apart and not refers and bool(_OWN_LABEL.fullmatch(self.label))

    @property
    def is_dateline(self) -> bool:
        """Alone on its line, but for a place."""
        is_placed = (
            re.fullmatch(r"[^\W\d]+(?:[ .'-]+[^\W\d]+){0,2}\.?,", self.before)
            and self.before.istitle()
        )
        return bool(not self.before or is_placed) and not self.after.strip(" .,\t")


def own_date(lines: Lines) -> datetime.date | None:
    """The best-placed date decides, also if it cannot be read: the next would be another's."""
    for found in _candidates(lines):
        if found:
            order = None if all(each.date for each in found) else _order(lines)
            days = [day for each in found if (day := _read(each, order))]
            return max(days) if len(days) == len(found) else None
    return None


def labelled_date(texts: Sequence[str]) -> datetime.date | None:
    """For a page's running header or footer, which is not kept as text."""
    mentions = _mentions([Line(text=text) for text in texts])
    dates = {each.date.date for each in mentions if each.is_labelled and each.label[0].isupper()}
    return dates.pop() if len(dates) == 1 else None


def _candidates(lines: Lines) -> Iterator[Sequence[Date]]:
    """The dates in each place, from the surest place down. Of several in one, the latest holds."""
    page = _mentions(lines.first_page)
    if len({each.line for each in page if each.before in each.line.columns}) > 1:
        page = [each for each in page if each.before not in each.line.columns]  # A table's data.
    head = [each for each in page if any(each.line is line for line in lines.head)]
    if not lines.is_letter and (made := preamble_date(lines.first_page, or_effective=False)):
        yield [made]
    stated = [each for each in page if each.is_labelled or each.is_dateline]
    alike = (each for each in stated if each.label == stated[0].label)
    is_log = len({each.date.days for each in alike}) > _MOST_DATELINES
    if lines.is_letter or not is_log:
        revised = [each for each in stated if re.fullmatch(_REVISED, each.label, _FLAGS)]
        first = [each for each in head if each in stated][:1]
        yield [each.date for each in first + revised * bool(first)]
    if lines.is_letter:
        yield [each.date for each in head if _ends_row(each)][:1]
    else:
        if effective := preamble_date(lines.first_page, or_effective=True) or defined_date(
            lines.first_paragraph
        ):
            yield [effective]
        if not is_log:
            yield from _on_first_page(page, head, lines)
        if made := preamble_date(lines.all[:_COVER_LINES], or_effective=False):
            yield [made]
    if lines.is_whole:
        yield _signed(lines.all)


def _on_first_page(
    page: Sequence[_Mention], head: Sequence[_Mention], lines: Lines
) -> Iterator[list[Date]]:
    apart = [each for each in head if _is_in_title(each, lines)]
    if len({each.date.days for each in apart}) <= _MOST_DATELINES:
        yield [each.date for each in apart[:1]]
    yield [each.date for each in page if _opens_news(each)][:1]
    if any(re.search(r"\bminutes\b", line.text, _FLAGS) for line in lines.first_page[:5]):
        yield [each.date for each in page[:1] if _is_meeting(each)]
    yield [each.date for each in head if each.is_set_apart and _WEAK_LABEL.fullmatch(each.label)][
        :1
    ]
    # Accounts go by the end of their period, for want of another date.
    periods = (each for each in page if not each.line.is_prose)
    yield [each.date for each in periods if _PERIOD_END.search(each.before)][:1]
    # Several on one page are those of its signatures.
    yield [each.date for each in page if each.is_labelled and not each.line.columns]


def _is_in_title(mention: _Mention, lines: Lines) -> bool:
    """As "Annual review · 3 May 2021", "Lease dated 3 May 2021" or "Minutes of 3 May 2021"."""
    before = mention.before
    if not mention.is_set_apart or "\t" in mention.line.text.strip() or ": " in before[:12]:
        return False
    if not before:  # A log's line starts with a date too, but goes on with a time.
        return bool(re.match(r" ?[·•|,]", mention.after))
    if _OTHER_OCCASION.search(before):
        return False
    is_first = mention.line is lines.first_page[0]
    return bool(
        re.search(r"(?:[,·•|–—(]| -)$", before)
        or (is_first and re.fullmatch(r"\w+ (?:of|vom|du|del)", before))
        or (re.search(r"(?i)\b(?:meeting|minutes|held)$", mention.label) and not mention.after)
        or (re.search(r"\bdated(?: as of)?$", before, _FLAGS) and _is_bare_title(before))
    )


def _is_bare_title(text: str) -> bool:
    """Not "Amendment to the Lease dated", nor a sentence about some other document."""
    return not re.search(r"\b(?:to|the|under|y?our|see|re)\b", text, _FLAGS)


def _is_meeting(mention: _Mention) -> bool:
    """The minutes of an earlier meeting are mentioned with a verb after its date."""
    is_earlier = re.match(r",? (?:were|was|are|have)\b", mention.after)
    return bool(_MEETING.fullmatch(mention.before)) and not is_earlier


def _opens_news(mention: _Mention) -> bool:
    """As "OSLO, Norway, 3 May 2021 – "."""
    is_place = re.fullmatch(r"[^a-z]\S*(?: [^a-z]\S*){0,6} ?[,(–—-]", mention.before)
    return bool(is_place and mention.line.is_prose and _NEWS.match(mention.after))


def _ends_row(mention: _Mention) -> bool:
    """A letter's date may stand beside the address or the reference."""
    beside = mention.before.endswith(("\t", "·", "|", "•")) and not mention.after.strip(" .\t")
    return beside and not _ASKS_FOR_DATE.search(mention.before.strip())


def _signed(lines: Sequence[Line]) -> list[Date]:
    """Those of the first signature block. Any later one belongs to an exhibit."""
    dated: dict[int, list[Date]] = {}
    for number, line in enumerate(lines):
        if dated and number > max(dated) + _BLOCK_LINES:
            break
        if len(line.text) > 400 or not re.search(r"\d\d", line.text):
            continue
        near = lines[max(number - _FOOT_LINES, 0) : number + _FOOT_LINES]
        is_signed = any(_SIGNATURE.search(each.text) for each in near if not each.is_prose)
        is_signed = is_signed or bool(_SIGNATURE.search(line.text[:20]))
        is_last = number >= len(lines) - _FOOT_LINES
        if not (is_signed or is_last):
            continue
        above = lines[number - 1] if number else None
        if found := [
            each.date
            for each in _in_line(line, above)
            if (is_signed and each.is_labelled)
            or _TESTIMONIUM.fullmatch(each.before)
            or (is_last and each.is_dateline and (is_signed or each.before))
        ]:
            dated[number] = found
    return [date for found in dated.values() for date in found]


def _mentions(lines: Sequence[Line]) -> list[_Mention]:
    pairs = zip(lines, [None, *lines], strict=False)
    return [each for line, above in pairs for each in _in_line(line, above)]


def _in_line(line: Line, above: Line | None) -> Iterator[_Mention]:
    """Its whole dates, but for the ends of a range."""
    text = line.text[:400]  # Further into a paragraph, a date is only ever mentioned.
    if not re.search(r"\d{4}|\d[-/.]\w+[-/.]\d", text):
        return
    dates = find_dates(text, short_years=True)
    for date, earlier, later in zip(dates, [None, *dates], [*dates[1:], None], strict=False):
        start, end = date.span
        if (
            not (date.days[0].year and date.days[0].day)
            or (earlier and _RANGE.fullmatch(text[earlier.span[1] : start]))
            or (later and _RANGE.fullmatch(text[end : later.span[0]]))
        ):
            continue
        before = _LEAD_IN.sub("", text[:start]).strip(" ").lstrip("\t")
        cell = text.count("\t", 0, start)
        header = line.columns[cell] if cell < len(line.columns) else ""
        if _ASKS_FOR_DATE.search(header) and before[-1:] in ("", "\t"):
            before = header
        elif not before and above and not above.is_prose and _ASKS_FOR_DATE.search(above.text):
            before = above.text
        yield _Mention(date=date, line=line, before=before, after=text[end:])


def _order(lines: Lines) -> DateOrder | None:
    return conventions_of([line.text for line in lines.all]).date_order


def _read(date: Date, order: DateOrder | None) -> datetime.date | None:
    again = date if date.date else parse_date(date.text, order)
    return again.date if again else None
