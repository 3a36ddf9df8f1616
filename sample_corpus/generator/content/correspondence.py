"""A letter that exists only as a scan, and a mail that knows a job only by its invoice."""

from datetime import UTC, date, datetime

from ..model import Letter, Mail, Paper, Table, paragraphs, prose

FISHERS_LETTER = Letter(
    sender="Tolvenny Creel Fishers' Association",
    address="The Net Loft, Shore Wynd, Tolvenny",
    dated=date(2024, 5, 20),
    recipient=("Ms Maren Oskerry", "Chief Executive", "Tolvenny Harbour Trust"),
    paragraphs=paragraphs("""
        Dear Ms Oskerry,

        I write for the twelve boats of this Association about the closure of the Narrows in
        March. We had one day's notice, by a sheet pinned to the door of the harbour office, in a
        week when no boat could get out to lift her gear.

        Our members lost 140 creels, cut away or crushed by the repair ship. We ask for
        compensation of £11,900, which is what it costs to replace them. We make no claim for the
        lobsters, though we might.

        We voted for the turbines and most of us would do so again. But we were promised that we
        would be consulted, and we have not been. In future we ask for at least ten days' notice
        of any closure, given to the secretary in person.

        Our next general meeting is on 14 June in the Net Loft. You would be welcome, and you would
        be heard politely.

        Yours sincerely,
        """),
    signatory="Ewan Drummoch",
    role="Secretary",
)

_INVOICE = Paper(
    title="Invoice INV-2024-0071",
    subtitle="To Tolvenny Harbour Trust",
    author="Ostrafell Subsea Ltd",
    dated=date(2024, 4, 8),
    blocks=(
        "For marine works carried out between 1 and 28 March 2024 under your order PO-5528.",
        Table(
            caption="Charges, excluding tax.",
            header=("Item", "Quantity", "Rate (£)", "Amount (£)"),
            rows=(
                ("Working days, vessel Long Meridian", "19", "32,000", "608,000"),
                ("Weather standby days", "9", "16,000", "144,000"),
                ("Joint kits", "2", "143,000", "286,000"),
                ("Mobilisation", "1", "146,000", "146,000"),
                ("Total due", "", "", "1,184,000"),
            ),
            widths=(3, 1, 1, 1),
            ends_in_total=True,
        ),
        *prose("""
        # Terms

        Payment is due within 45 days of the date of this invoice. Overdue sums bear interest at
        one per cent a month. Please quote the invoice number with your payment, and send any
        query to Odile Fenwarren in our accounts office.
        """),
    ),
)

INVOICE_QUERY = Mail(
    sender="Tamsin Arkelow <tamsin.arkelow@tolvenny.example>",
    to="Odile Fenwarren <accounts@ostrafell.example>",
    cc="Maren Oskerry <maren.oskerry@tolvenny.example>",
    sent=datetime(2024, 5, 7, 9, 42, tzinfo=UTC),
    subject="Query on INV-2024-0071",
    body="\n\n".join(
        paragraphs("""
        Dear Odile,

        Thank you for your patience. I have now been through the attached invoice with our harbour
        master, line by line.

        We are withholding £48,000 from invoice INV-2024-0071 because three standby days were
        charged while the ship was away refuelling. Our pier records have her out of the area from
        13 to 15 March, when the sea here was calm. The rest will reach you on Friday.

        I have logged the matter as dispute D-17. If your master's log tells a different story,
        send me a copy and I will gladly look again.

        None of this is a complaint about the crew, who were excellent. One of them left a good
        pair of boots in our drying room.

        Kind regards,

        Tamsin Arkelow, Finance Manager, Tolvenny Harbour Trust
        """)
    ),
    attachment_name="INV-2024-0071.pdf",
    attachment=_INVOICE,
)
