"""The investigation that names a vessel, a laboratory and an invoice, and leaves each there."""

from datetime import date

from ..model import Diagram, Paper, Table, prose

INVESTIGATION = Paper(
    title="Investigation of the Export Cable Fault",
    subtitle="Report to Tolvenny Harbour Trust",
    author="Hallowick & Threap, Consulting Engineers",
    dated=date(2024, 4, 26),
    blocks=(
        *prose("""
        # 1. Summary

        The export cable of the Skerrith Narrows tidal scheme failed at 03:17 on 12 February 2024,
        during a south-westerly gale. The cable was damaged by the anchor of the vessel Sable Wren.
        Nobody was hurt and there was no pollution. The array was out of service for 46 days.

        The anchor reached the cable because the sand that once covered it had been washed away.
        The loss of cover could have been found by a survey, but none had been made since the
        cable was laid. We estimate the total cost of the cable repair at £1.35 million.

        # 2. The installation

        Each turbine feeds a hub on the seabed. From the hub a single armoured cable carries the
        whole output ashore at Gullet Cove, and continues underground to the substation (Figure 1).
        There is no second route. A spare cable was considered at the design stage and rejected on
        grounds of cost.
        """),
        Diagram(
            caption="Figure 1. Electrical layout of the scheme, from the turbines to the grid.",
            sources=("Curlew", "Dunlin", "Fulmar", "Petrel"),
            stages=("Subsea hub\n6.6 kV", "Gullet Cove\njoint pit", "Kiln Brae\nsubstation"),
            links=("2.8 km subsea", "650 m on land"),
        ),
        *prose("""
        The cable was laid in June 2023. In the Narrows themselves it lies on bare rock inside
        cast-iron shells. Nearer the shore it crosses a sandbank known as the Bolster, where the
        design called for burial to a depth of 1.5 metres. The laying records show that this depth
        was achieved along the whole crossing.

        # 3. What happened

        The Sable Wren had been moving ballast blocks on the previous afternoon. With the swell
        too heavy for her to enter the harbour, her master anchored in the lee of Gullet Head,
        about 300 metres from the cable. The wind backed during the night and the anchor began to
        drag. The deckhand on watch was below, attending to a bilge alarm.

        The vessel's track, recovered from her plotter, crosses the cable route within a minute
        of the electrical fault. Her electronic chart had last been updated in April 2023 and did
        not show the cable. The master reported the fouled anchor promptly and buoyed and slipped
        it rather than trying to heave it clear, which probably saved several hundred metres of
        cable from further harm.

        # 4. Examination of the cable

        The damaged length of cable was examined by the Carrowmede Institute. Its staff found
        crushed armour wires, a split in one core and traces of paint that matched the recovered
        anchor. They found no defect of manufacture. Seawater had travelled some way along the
        conductors, so that 180 metres of cable had to be replaced.

        Divers measured the cover at five stations on the Bolster (Table 1). The crest of the bank
        has moved about forty metres to the north-east since the cable was laid, most probably in
        the storms of December. At the point of the strike the cable lay fully exposed.
        """),
        Table(
            caption="Table 1. Depth of sand over the cable on the Bolster.",
            header=("Station", "Seabed", "From shore (m)", "As laid (m)", "March 2024 (m)"),
            rows=(
                ("B1", "Fine sand", "300", "1.6", "1.7"),
                ("B2", "Fine sand", "500", "1.5", "1.1"),
                ("B3", "Sand and shell", "700", "1.5", "0.4"),
                ("B4", "Shell gravel", "900", "1.5", "0.0"),
                ("B5", "Coarse sand", "1,100", "1.7", "0.8"),
            ),
            widths=(2, 3, 3, 3, 3),
            text_columns=2,
        ),
        *prose("""
        # 5. The repair

        The Trust held spare cable but no joints, and waited seventeen days for a pair to be made.
        Work at sea began on 1 March. It was possible only around slack water and was interrupted
        by two further gales. The Narrows were closed to fishing throughout. The cable passed its
        tests and generation resumed on 29 March 2024.

        The cable repair was carried out by Ostrafell Subsea Ltd and billed on invoice
        INV-2024-0071. Our estimate adds to that bill the cost of divers, guard boats and testing,
        with a small allowance for protecting the new joints. It excludes lost sales of
        electricity, which we put at about £440,000.

        # 6. Conclusions

        Three things had to go wrong together: the cable was uncovered, the vessel's chart was out
        of date, and nobody on board or ashore noticed her dragging. The control room receives the
        positions of all vessels in the Narrows, but its display raised no alarm and the duty
        engineer had no instruction to watch it.

        We do not think that the original design was negligent. The Bolster had been stable on
        every chart since 1954. It was nevertheless unwise to let a first winter pass without a
        survey, on a route that carries the scheme's entire income.

        # 7. Recommendations

        First, the exposed cable should be covered with rock before next winter. Reburial in sand
        would be cheaper, but there is no reason to expect the sand to stay.

        Second, the cable route should be surveyed every six months, and after any storm in which
        waves exceed five metres.

        Third, anchoring should be prohibited within 400 metres of the cable, and the control room
        should have an automatic alarm for any vessel that slows or drifts in that area.

        Fourth, the Trust should keep two repair joints in store. Had it done so in February, the
        outage would have been shorter by up to a fortnight.

        We thank the crew and the harbour staff, who answered our questions frankly. The
        investigation was led by Ysolde Marrowby.

        # Appendix. Sources and chronology

        We interviewed nine people between 19 February and 12 April. We also had the control room
        log, the records of the protection relays, the laying contractor's survey and eleven hours
        of divers' video. Wave heights come from the Trust's buoy, which broke adrift at the height
        of the gale, so the worst of the sea went unmeasured.

        This report is written to prevent a recurrence. It does not decide legal liability, on
        which the Trust should take its own advice. Table 2 gives the main events in order.
        """),
        Table(
            caption="Table 2. Chronology.",
            header=("Date", "Event"),
            rows=(
                ("21 June 2023", "Laying and burial of the cable completed"),
                ("9 December 2023", "First of three storms with waves above five metres"),
                ("12 February 2024", "Cable fails and the array shuts down"),
                ("15 February 2024", "Divers find the damage and recover the anchor"),
                ("29 February 2024", "Repair joints arrive on the island"),
                ("11 March 2024", "Damaged length cut out and landed"),
                ("27 March 2024", "Second joint completed and lowered to the seabed"),
                ("29 March 2024", "Generation resumes"),
            ),
            widths=(1, 3),
            text_columns=2,
            ruled=False,
        ),
    ),
)
