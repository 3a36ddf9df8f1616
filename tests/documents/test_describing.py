"""A document's own title and date, from its text."""

import datetime

import pytest

from stackroom.core.elements import Description, Element
from stackroom.documents.metadata.describing import describe

DAY = datetime.date(2021, 5, 14)
BODY = (
    "The wall of the inner basin fell on 2 January 1999 in a storm, and the trustees have asked "
    "more than once since then what it would cost to build it again."
)
PARTIES = "between Holt Cranes, Inc., a Delaware corporation (“Holt”), and Ada Quill"
SIGNED = "/s/ Ada Quill\nName: Ada Quill"
EXHIBIT = "The crane is blue.\n" * 20


def described(text, title=""):
    """A line with tabs is a row, and a form feed starts a page."""
    elements = [
        Element(kind="table" if "\t" in line else "text", text=line, page=number)
        for number, page in enumerate(text.split("\f"), start=1)
        for line in page.splitlines()
    ]
    return describe(Description(title=title), "pdf", elements)


@pytest.mark.parametrize(
    "opening",
    [
        f"This Lease (the “Lease”) is made and entered into as of May 14, 2021, {PARTIES}.",
        f"THIS DEED is dated the fourteenth day of May 2021 and made {PARTIES}.",
        f"This Agreement, dated this 14 th day of May, 2021, is {PARTIES}.",
        f"AGREEMENT made this 14th day of May, 2021 {PARTIES}.",
        f"SUPPLY AGREEMENT (this “Agreement”), dated as of May 14, 2021, {PARTIES}.",
        f"The Supply Agreement is entered into on Friday, 14 May 2021 {PARTIES}.",
        f"This Agreement is made by and {PARTIES} (“Quill”), as of May 14, 2021.",
        f"This Agreement is entered into {PARTIES} on 14 May 2021.",
        f"This Agreement is made {PARTIES}, and is effective as of May 14, 2021.",
        f"This Agreement {PARTIES} is made on 14 May 2021.",
        "This Agreement between Holt Ltd and the Harbour Trust is dated 14 May 2021.",
        f"This Agreement is by and {PARTIES}, effective May 14, 2021.",
        f"This Agreement is made {PARTIES} and is dated as of May 14, 2021.",
        f"This Agreement is made {PARTIES}. It starts on May 14, 2021 (the “Effective Date”).",
        f"This Agreement (“Agreement”), effective 5/14/21, is {PARTIES}.",
        f"This Agreement, effective as of 14 May 2021 (“Effective Date”), is made {PARTIES}.",
        f"This Agreement is made and effective this day, May 14, 2021, {PARTIES}.",
        f"Effective as of May 14, 2021, Holt Cranes, Inc. and Ada Quill agree as follows: {BODY}",
        "This Lease is made between Holt, organized under the laws of Ohio (“Holt”) on 5/14/21.",
        "This Lease is made between Holt Ltd and Ada Quill, a pilot this 14th day of May, 2021.",
        "THIS NOTE IS NOT REGISTERED, AND NO SALE MAY BE MADE.\nThis Note is dated 14 May 2021.",
        "Exhibit 10.2 Crane Lease This Lease is made on 14 May 2021.",
        "This Amendment No. 2 to the Lease dated 1 March 2005 is made as of 14 May 2021.",
        "This Amendment to the Lease (this “Amendment”), dated 14 May 2021, is between us.",
        "This Amendment, dated 14 May 2021, amends the Lease dated 1 March 2005.",
        "AMENDMENT TO THE LEASE\nDATED 1 MARCH 2005\nThis Amendment is made on 14 May 2021.",
        f"LEASE\fContents\nRent\t1\fThis Lease is made on 14 May 2021 {PARTIES}.",
        f"7 ANNEX 2 LEASE This lease is entered into this 14TH DAY OF MAY, 2021 {PARTIES}.",
        "Holt Cranes\n14 May 2021\nRe: your letter of 2 April 2021\nDear Ms Quill,",
        "Holt Cranes\nMay 14, 2021\nDear Ms Quill,\nThis Agreement is dated 1 March 2005.",
        "Ms Quill\tFriday 14 May 2021\nDear Ms Quill,",
        "Your letter dated: 2 April 2021\nOur ref: HC/12  Date: 14/05/2021\nDear Sir,",
        "Ihr Schreiben vom 2. April 2021\nBerlin, den 14. Mai 2021\nSehr geehrte Frau Quill,",
        f"{BODY}\n14 May 2021\nLadies and Gentlemen:",
        "14 May 2021\nDear all,\nCome to the fair.\nDate: 9 June 2021",
        "Invoice 71\nDue date: 9 June 2021\nInvoice date: 14 May 2021",
        "Invoice 71\nDue date\n9 June 2021\nDate of issue\n14 May 2021",
        "Due\t9 June 2021\nDate\t14 May 2021",
        "MEMO\nDate: 14 May 2021\nThis Policy is effective 1 July 2021.",
        "Handbook\nIssued 3 March 2019\nRevised 14 May 2021",
        "Handbook\nVersion 2, issued 14 May 2021",
        "Accounts\nYear ended 31 December 2020. Approved by the trustees · 14 May 2021",
        "Annual report\nFor the fiscal year ended May 14, 2021",
        "Minutes of the meeting of the Board held on Friday 14th May 2021 at 10am",
        "Board minutes\nFriday, 14 May 2021, 10:00, Harbour Office",
        "Board minutes\nHeld on 14 May 2021\nDate of next meeting: 9 June 2021",
        "Board meeting 14 May 2021",
        "MINUTES\nA regular meeting of the Board of Holt Cranes was held on May 14, 2021, at noon.",
        f"Holt buys a crane\nOSLO, Norway, May 14, 2021 – {BODY}",
        f"Holt buys a crane\nNew Haven, Conn. (May 14, 2021) – {BODY}",
    ],
)
def test_the_date_is_the_one_that_the_document_gives_itself(opening):
    about = described(f"{opening}\n{BODY}")
    assert (about.date, about.date_from) == (DAY, "text")


@pytest.mark.parametrize(
    "ending",
    [
        f"{SIGNED}\nDate: May 3, 2021\n/s/ Bo Holt\nDate: May 14, 2021",
        "By: /s/ Ada Quill\tBy: /s/ Bo Holt\nDate: 5/14/21\tDate: 5/13/21",
        f"IN WITNESS WHEREOF, the parties have signed this Lease on May 14, 2021.\n{SIGNED}",
        f"Executed this 14th day of May, 2021.\n{SIGNED}",
        f"{SIGNED}\nDate: 14 May 2021\n{EXHIBIT}{SIGNED}\nDate: 9 June 2022",
        "Fait à Paris, le 14 mai 2021",
    ],
)
def test_an_instrument_that_is_dated_nowhere_else_goes_by_its_last_signature(ending):
    opening = f"This Lease is made as of the last date below {PARTIES}."
    assert described(f"{opening}\n{BODY}\f{BODY}\n{ending}").date == DAY


@pytest.mark.parametrize(
    "opening",
    [
        "Survey",
        "The office will move on 12 April 2024.",
        "Notes on the flood of 27 July 2023",
        "This Amendment is made under the Lease dated 1 March 2005.",
        "This Amendment to the Lease dated 1 March 2005 is between us.",
        "This Amendment amends the Lease made on 1 March 2005.",
        "This Amendment is made between Holt and Quill to amend their lease as of 1 March 2005.",
        "This letter confirms that your policy is effective 1 March 2005.",
        "This change is effective 1 March 2005.",
        "This report covers the inspection made on 1 March 2005.",
        "This Agreement is made between Holt Ltd, a company formed on 1 March 2005, and Ada Quill.",
        "This Agreement is made between Holt Ltd and Ada Quill, born on 1 March 1975.",
        "This Agreement is made on ______ between us. It ends on 1 March 2025.",
        f"The lease dated 1 March 2005 {PARTIES} has ended.",
        "This Lease is made between us.\fANNEX\nThis Guarantee is made on 1 March 2005.",
        "Amendment to the Lease dated 1 March 2005",
        "Holt Cranes\nRe: Lease dated 1 March 2005\nDear Ms Quill,\nWe met on 2 April 2021.",
        "Dear Ms Quill,\nCome to the fair.\nDate: 9 June 2021",
        "Name: Ada Quill\nDate of birth: 1 March 1975\nStart date: 9 June 2021",
        "Policy\nExpires:\n9 June 2021",
        "Charter\n1 April 2023 – 30 September 2023",
        "Charter\nValid until Friday, 14 May 2021",
        "Date: 03/04/2021\nApproved 9 June 2021",
        "Diary\n1 May 2021\nRain.\n2 May 2021\nSun.\n3 May 2021\nFog.",
        "A-300\tpaid\t2024-12-27\nA-301\tpaid\t2024-11-02",
        "Minutes\nThe minutes of the meeting held on 2 April 2021 were approved.",
        "Minutes\nNext meeting: Friday, 9 July 2021",
        "Agenda\n1. Minutes of the last meeting, 2 April 2021",
    ],
)
def test_no_date_is_better_than_one_that_is_mentioned(opening):
    about = described(f"{opening}\n{BODY}")
    assert (about.date, about.date_from) == (None, None)


def test_the_rest_of_the_document_says_which_is_the_month():
    assert described("Date: 05/04/2021\nPay by 25/04/2021.").date == datetime.date(2021, 4, 5)
    assert described("Date: 05/04/2021\nPay by 04/25/2021.").date == datetime.date(2021, 5, 4)


def test_a_column_of_dates_is_data():
    columns = ("Order", "Date")
    rows = [Element(kind="table", text=f"A{n}\t2024-03-1{n}", columns=columns) for n in (3, 4)]
    assert describe(Description(), "delimited", rows).date is None
    above = Element(kind="text", text="Date: 14 May 2021")
    assert describe(Description(), "spreadsheet", [above, *rows]).date == DAY


@pytest.mark.parametrize(
    ("given", "head", "title"),
    [
        ("Harbour Survey", "Holt Cranes", "Harbour Survey"),
        ("Exhibit 10.1", "Exhibit 10.1\nEXECUTION COPY\nCrane Lease", "Crane Lease"),
        ("EX-99.(D)(3) 9 a21.htm EXHIBIT", "Exhibit (d)(3)\nCONFIDENTIAL\nLEASE", "LEASE"),
        ("SCHEDULE A", "SCHEDULE A\nPrice List", "Price List"),
        ("Exhibit 4 - Crane Lease", "Lease", "Exhibit 4 - Crane Lease"),
        ("Annex Building Survey", "", "Annex Building Survey"),
        ("2021 Budget", "", "2021 Budget"),
        ("Microsoft Word - a.doc", "Holt Cranes\nQuotation", "Holt Cranes – Quotation"),
        (
            "",
            "Holt Cranes\n14 May 2021\nDear Ms Quill,\nRe: Your claim",
            "Holt Cranes – Your claim",
        ),
        ("", "MEMO\nTo: Ada\nSubject: The wall", "The wall"),
        ("HOLT INC.", f"HOLT INC.\nCRANE LEASE\nThis Crane Lease is ours. {BODY}", "CRANE LEASE"),
        ("", f"7 ANNEX 2 CRANE LEASE This lease is ours. {BODY}", "CRANE LEASE"),
        ("untitled", "", ""),
        ("", "We met at the quay.", ""),
    ],
)
def test_the_title_says_what_it_is(given, head, title):
    assert described(f"{head}\n{BODY}", given).title == title


def test_the_language_is_told_from_the_body_if_not_from_the_cover():
    assert described(f"Survey 2021\f{BODY}").language == "English"
    assert described("Die Miete ist mit der Kaution zu zahlen.").language == "German"
    assert described("Rope\t4").language is None
