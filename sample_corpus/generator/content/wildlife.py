"""The wildlife report, which also says who runs the institute that wrote it."""

from datetime import date

from ..model import Chart, Paper, Table, prose

MONITORING = Paper(
    title="Wildlife in Skerrith Narrows, 2024",
    subtitle="Monitoring report to Tolvenny Harbour Trust",
    author="Carrowmede Institute",
    dated=date(2025, 1, 24),
    blocks=(
        *prose("""
        # 1. Purpose and main findings

        The marine licence for the tidal scheme requires five years of independent monitoring of
        seals, porpoises and diving birds. This report covers the first full year of operation and
        compares it with the baseline surveys of 2021.

        We recorded no collision between an animal and a turbine. Grey seals are more numerous
        than before construction. Harbour porpoises still pass through the Narrows, but they
        avoid the array while it is turning. Black guillemots have declined, for reasons that
        appear to lie on land.

        # 2. Methods

        Each turbine carries a sonar and a cluster of hydrophones. Together they produced 6,900
        hours of usable recordings. No data were collected during the outage in February and
        March, because the instruments draw their power from the shore.

        The porpoise surveys were made from the workboat Patient Heron, which ran the same eight
        lines across the Narrows on 22 days between April and September. Seals were counted from
        drone photographs at low water. Volunteers from the town counted nests in June.

        # 3. Seals

        The main haul-out is on the Calf, a tidal rock 700 metres north of the array. Numbers
        dipped during construction and have since more than recovered (Figure 1). The rise is in
        step with that at other colonies in the islands, and we do not attribute it to the scheme.
        """),
        Chart(
            caption="Figure 1. Highest count of grey seals on the Calf in each year.",
            unit="Seals counted",
            values={"2021": 164, "2022": 171, "2023": 139, "2024": 188},
            raster=True,
        ),
        *prose("""
        The sonar tracked seals within thirty metres of a rotor on 57 occasions, nearly all close
        to slack water, when the blades are still or turning slowly. One young male, recognisable
        by a net scar, visited Dunlin on nine successive days to hunt the pollack that shelter
        behind its tripod.

        # 4. Porpoises

        Porpoise detections within 150 metres of the turbines were 34 per cent lower when the
        rotors were turning than when they were still. Beyond 500 metres we could find no
        difference. Avoidance lowers the risk of collision, but a larger array might become a
        barrier. Most animals now use the deep channel on the western side, and we advise that it
        be kept free of turbines in any second phase.

        The noise of the array is mostly a low hum from the gearboxes. At 100 metres it measured
        118 decibels, against a licence limit of 125. The ferry is louder, although it passes only
        four times a day.

        # 5. Seabirds

        Three of the four breeding species have held their numbers or increased (Table 1). The
        exception is the black guillemot. Its losses are confined to the boulder beach at Gullet
        Cove, where we found rat droppings and broken eggs in June. Nests on the offshore stacks,
        whose birds feed in the same water, were unaffected. We therefore think that rats, rather
        than the turbines, caused the decline in black guillemots.
        """),
        Table(
            caption="Table 1. Breeding pairs within two kilometres of the array.",
            header=("Species", "2021", "2024", "Change"),
            rows=(
                ("Shag", "212", "219", "+7"),
                ("Black guillemot", "86", "61", "-25"),
                ("Arctic tern", "140", "173", "+33"),
                ("Eider", "58", "58", "0"),
            ),
            widths=(3, 1, 1, 1),
            ruled=False,
        ),
        *prose("""
        # 6. Limits and advice

        The sonar cannot see clearly in the fastest tenth of the tide, when the water is full of
        bubbles, and that is when a collision would do most harm. An absence of recorded
        collisions is therefore not proof that none occurred. Monthly searches of the shore found
        two dead seals, neither with injuries that a blade could have caused.

        We advise trapping rats at Gullet Cove before the next breeding season, fitting batteries
        to the hydrophones, and avoiding heavy lifts near the Calf in October and November, when
        the seals have their pups.

        # About the Institute

        The Carrowmede Institute is directed by Professor Ilse Varrowden. It was founded in 1962
        as a fisheries station, and now has departments of marine ecology and of materials
        testing. The Trust paid for this work and saw the report in draft, but had no right to
        alter its findings.
        """),
    ),
)
