"""The trustees' minutes, which end two chains of evidence, and a briefing on expansion."""

from datetime import date

from ..model import Chart, Deck, Paper, Slide, Table, prose

MINUTES = Paper(
    title="Minutes of the Board of Trustees",
    subtitle="Meeting held in the harbour office",
    author="Tolvenny Harbour Trust",
    dated=date(2024, 10, 17),
    blocks=(
        *prose("""
        # 1. Attendance

        Present were Aldous Penharrack (chair), Honor Treskavick, Bram Sollowick, Edda Kirrowan and
        Fenn Yarlet. Maren Oskerry (chief executive), Idris Pellowick (scheme manager), Tamsin
        Arkelow (finance manager) and Corwin Haskerly (harbour master) attended. The minutes of the
        July meeting were approved.

        # 2. Protection of the cable

        Mr Pellowick reported that the placing of rock over the Bolster was finished on 27
        September. The alarm for drifting vessels is in use, and two repair joints have been
        ordered. Mr Sollowick asked whether a second cable would not be the only real cure. It was
        agreed that this should be costed as part of any second phase.

        # 3. Finance

        Dispute D-17 was settled in September with a credit note for £32,000. Ms Arkelow advised
        that the remainder was not worth the cost of arbitration, and the trustees agreed. The
        insurer has admitted the Trust's claim in principle but has not yet named a sum.

        # 4. Contractors

        Ulverne Towage Ltd was bought by Harrowgill Marine Group on 1 October 2024. The harbour
        master has met the new management and expects no change of crews. The trustees decided to
        let the present charter run to its end, and to invite tenders for next year.

        # 5. The creel fleet

        The chief executive reported on her meetings with the fishers. The trustees approved a
        payment of £9,500 to the Creel Fishers' Association for lost gear, a sum that allows for
        the age of the creels. The vote was four to one, Ms Kirrowan holding that the claim should
        be met in full. Closures will in future be announced fourteen days ahead, except in an
        emergency.

        # 6. Harbour dues

        Dues will rise by 3.5 per cent on 1 January 2025. Boats under eight metres that belong to
        residents are exempt from the rise. The next meeting will be on 23 January 2025.

        # 7. Actions
        """),
        Table(
            caption="Actions agreed at the meeting",
            header=("Action", "Responsible", "Due"),
            rows=(
                ("Pay the fishers' compensation", "Tamsin Arkelow", "31 October 2024"),
                ("Publish the new harbour dues", "Maren Oskerry", "15 November 2024"),
                ("Invite tenders for towage", "Corwin Haskerly", "29 November 2024"),
                ("Obtain a price for a second cable", "Idris Pellowick", "28 March 2025"),
            ),
            widths=(2, 1, 1),
            text_columns=3,
        ),
    ),
)

PHASE_TWO = Deck(
    title="Skerrith Narrows: Options for Phase Two",
    subtitle="Briefing for the trustees by Idris Pellowick",
    author="Tolvenny Harbour Trust",
    dated=date(2025, 6, 19),
    slides=(
        Slide(
            title="What phase one has taught us",
            body=(
                "The turbines are reliable, but one cable is a single point of failure",
                "Lifts are possible only at neap tides, so spares must be on the island",
                "Porpoises use the western channel, which must stay open",
                "The creel fleet must be consulted before plans are fixed",
            ),
            notes="The array has had no unplanned stop longer than a day since last August.",
        ),
        Slide(
            title="Three ways to grow",
            body=(
                "Infill: two more turbines on the existing cable, for £7.9 million",
                "East Bank: six more turbines and a second cable, for £27.4 million",
                "Full Narrows: ten more turbines and a second cable, for £46 million",
            ),
            notes="These are desk estimates at 2025 prices and could be out by a quarter. The "
            "second cable accounts for £4.3 million of each of the larger options.",
        ),
        Slide(
            title="What each option would add",
            body=Chart(
                caption="Extra output of each option, in GWh a year",
                unit="Extra output (GWh a year)",
                values={"Infill": 7.6, "East Bank": 24.5, "Full Narrows": 37.2},
            ),
            notes="Output per turbine falls in the largest option, because the back row would "
            "stand in the wake of the front row.",
        ),
        Slide(
            title="Recommendation: East Bank",
            body=(
                "It gives the whole array a second route ashore",
                "It leaves the western channel free of turbines",
                "It takes in creel ground, so terms must be agreed with the fleet",
                "The island grid must be reinforced first",
            ),
            notes="The grid operator has told us informally that the reinforcement cannot be "
            "finished before October 2028. That date, not the turbines, sets the programme.",
        ),
        Slide(
            title="Next steps",
            body=(
                "Autumn 2025: public meetings and a survey of the seabed",
                "Spring 2026: apply to vary the marine licence",
                "Winter 2026: invite tenders and approach lenders",
            ),
            notes="Today we ask only for £180,000 for the survey. No supplier or lender has been "
            "chosen, and nothing commits the Trust to build.",
        ),
    ),
)
