"""The audited accounts, which revise the year's output and the cost of the cable repair."""

from datetime import date

from ..model import Paper, Table, prose

ACCOUNTS = Paper(
    title="Audited Accounts for 2024",
    subtitle="Year ended 31 December 2024. Approved by the trustees",
    author="Tolvenny Harbour Trust",
    dated=date(2025, 5, 22),
    blocks=(
        *prose("""
        # Financial review

        The Trust as a whole made a surplus of £120,000 in 2024, against £66,000 in the year
        before. The harbour had a good year, with higher ferry dues and less spent on the piers.
        The tidal scheme would have made a comfortable surplus but for the failure of its export
        cable, only part of which was covered by insurance.

        The scheme generated 14.2 GWh of electricity in 2024. This replaces the higher figure
        given in the Annual Review, which came from a meter later found to be over-reading. The
        meter was changed in March 2025 and the overpayment has been returned to the buyer.
        """),
        Table(
            caption="Table 1. Income and expenditure by activity.",
            scale_note="In thousands of pounds. Costs and deficits are in brackets.",
            groups=("Harbour", "Tidal scheme"),
            header=("", "2024", "2023", "2024", "2023"),
            rows=(
                ("Dues and berthing", "2,184", "2,071", "–", "–"),
                ("Electricity sales", "–", "–", "2,911", "738"),
                ("Insurance recovery", "–", "–", "940", "–"),
                ("Staff costs", "(1,126)", "(1,068)", "(412)", "(236)"),
                ("Maintenance and other costs", "(534)", "(611)", "(388)", "(74)"),
                ("Cable repair", "–", "–", "(1,620)", "–"),
                ("Depreciation", "(298)", "(290)", "(860)", "(248)"),
                ("Interest", "(22)", "(26)", "(655)", "(190)"),
                ("Surplus or (deficit)", "204", "76", "(84)", "(10)"),
            ),
            widths=(3, 1, 1, 1, 1),
            ruled=False,
            ends_in_total=True,
        ),
        *prose("""
        # Note 1. Electricity sales

        All output is sold to Outer Sounds Energy at a fixed price of £205 per megawatt-hour, under
        an agreement that runs until 2038. Sales are recognised when the electricity passes the
        meter at the substation. The figures for 2023 cover only the fifteen weeks after first
        power.

        # Note 2. Cable repair

        The final cost of the cable repair was £1.62 million. This is more than the consulting
        engineers estimated in April 2024, because 2,400 tonnes of rock were afterwards placed over
        the exposed length. The Trust's insurer, Wrenlow Mutual, paid £940,000 in December. The
        policy does not cover improvements or lost sales. No credit has been taken for any claim
        against a third party.

        # Note 3. Cost of the tidal scheme

        The scheme is carried at cost and depreciated in equal amounts over 25 years. No further
        construction had been contracted for at the end of the year.
        """),
        Table(
            caption="Table 2. Construction cost of the tidal scheme.",
            scale_note="In thousands of pounds.",
            header=("Asset", "Budget", "Final cost"),
            rows=(
                ("Turbines", "9,600", "10,150"),
                ("Foundations and installation", "4,400", "4,870"),
                ("Export cable and hub", "4,100", "3,940"),
                ("Substation and controls", "1,500", "1,610"),
                ("Surveys and consents", "800", "930"),
                ("Total", "20,400", "21,500"),
            ),
            widths=(3, 1, 1),
            ends_in_total=True,
        ),
        *prose("""
        # Note 4. Borrowing

        Construction was paid for by a loan of £13.1 million from Averlane Coastal Bank, a grant of
        £6 million from the Islands Development Fund and £2.4 million of the Trust's reserves. The
        loan bears interest at a fixed 5 per cent, and repayment of the principal begins in 2026.
        It is secured on the scheme alone, so the bank has no claim on the harbour. The bank waived
        its test of interest cover for the first half of the year.

        # Note 5. Property

        The Trust owns the piers, the quays and the harbour office. The Old Ice House is leased
        from the Dunmarrow Estate. That lease ends in 2047 and the rent is £14,500 a year. The
        seabed is held under the marine licence, which obliges the Trust to remove the turbines
        and their foundations at the end of their life.

        # Note 6. Audit

        The accounts were audited by Lanyard Pask & Co., who gave an unqualified opinion. The
        trustees are unpaid, and none had an interest in any contract made during the year.
        """),
    ),
)
