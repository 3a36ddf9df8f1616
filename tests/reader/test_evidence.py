"""What the model is shown."""

import pytest

from stackroom.reader.evidence import options
from tests.asking import mail


@pytest.fixture
def shown(ask, llm):
    def showing(files, question):
        llm.calls.clear()
        ask(files, question)
        return llm.shown()[0].partition("\n\nQuestion:")[0]

    return showing


def test_a_short_document_is_shown_whole_in_order_under_its_headings(shown):
    lease = "# Lease\n\nDated 4 May 2020\n\n## Parties\n\nIt is let to Holt Ltd.\n\n## Rent\n\n"
    text = shown({"lease.md": f"{lease}The rent is £90.[2] It is due monthly."}, "What rent?")
    assert text.splitlines() == [
        'Document: lease.md, "Lease", dated 2020-05-04',
        "# Lease",
        "[1] Dated 4 May 2020",
        "# Lease > Parties",
        "[2] It is let to Holt Ltd.",
        "# Lease > Rent",
        "[3] The rent is £90. It is due monthly.",
    ]


def test_in_a_long_document_a_row_is_widened_to_its_table_and_no_farther(shown):
    prose = "\n\n".join(
        f"Paragraph {n} tells of lamps, at some length and with care." for n in range(150)
    )
    table = "| Depot | 2018 | 2019 |\n|---|---|---|\n| Tarvin | 14 | |\n| Leith | 9 | 11 |"
    text = shown({"r.md": f"# Lamps\n\n{prose}\n\n# Vans\n\n{table}"}, "vans at tarvin depot")
    assert "Depot: Tarvin; 2018: 14; 2019: (blank)" in text
    assert "Depot: Leith; 2018: 9; 2019: 11" in text
    assert "Paragraph" not in text


@pytest.mark.parametrize("line", ["Photos: ☐ Yes ☒ No", "Photos: Yes ☐ No ☒", "Photos: ☐Yes ☑No"])
def test_ticks_are_spelt_out(shown, line):
    assert options(line) == [("Yes", False), ("No", True)]
    assert "Photos: Yes (not ticked), No (ticked)" in shown({"form.txt": line}, "Any photos?")


def test_what_a_reply_only_quotes_is_left_out(shown):
    reply = mail("Mon, 03 Feb 2020", "Re: Fair", "It slips to July.\n\n> The fair is in June.")
    text = shown({"2.eml": reply}, "When is the fair?")
    assert "July" in text
    assert "June" not in text


def test_a_small_table_is_shown_whole_though_prose_ranks_above_its_row(ask, llm):
    prose = " ".join(
        f"Late tenants renewed the lease of flat {n} in the spring." for n in range(90)
    )
    rows = "| Group | Renewed |\n|---|---|\n| Tenants | 80% |\n| In arrears | 73% |"
    text = f"# Survey\n\n## Late tenants who renewed\n\n{prose}\n\n## Shares\n\n{rows}"
    ask({"survey.md": text}, "What share of late tenants renewed?", effort="quick")
    shown = [request for request in llm.shown() if "80%" in request]
    assert shown
    assert all("73%" in request for request in shown)
