"""The two-column annual review, whose output figure the accounts later revise."""

from datetime import date

from ..model import Chart, Paper, Table, prose

REVIEW = Paper(
    title="Power from the Narrows: Annual Review 2024",
    subtitle="The first full year of the Skerrith Narrows tidal scheme",
    author="Tolvenny Harbour Trust",
    dated=date(2025, 2, 14),
    columns=2,
    blocks=(
        *prose("""
        # From the chair

        For two centuries the tide in Skerrith Narrows was something that Tolvenny put up with.
        It set the hours of the ferry, drowned the unwary and twice carried away the end of the
        North Pier. In 2024 it paid for a new lifeboat slip.

        It was not an easy year. We lost most of February and March to a broken cable, and we
        tried the patience of our fishing neighbours more than we should have. Yet by the autumn
        the turbines were running so steadily that the town had stopped talking about them, which
        I take as the highest praise on offer here.

        This review is my last. Honor Treskavick succeeds me as chair in July 2025, and inherits
        a staff of thirty-one who have learnt a second trade without neglecting their first.
        Aldous Penharrack, Chair.

        # How the scheme began

        The Trust was founded in 1871 to build and keep the harbour. It has no shareholders, and
        any surplus must be spent on the port or the town. When the fish auction closed in 2016
        the Trust lost a fifth of its income, and the trustees went looking for something that
        could not be moved to the mainland.

        Two winters of measurement showed that spring tides run through the Narrows at up to 3.9
        metres per second. A town poll in 2019 found 71 per cent in favour of a scheme, and the
        marine licence followed in March 2021.

        The array has four turbines, named Curlew, Dunlin, Fulmar and Petrel by the pupils of
        Tolvenny School. Together they have a capacity of 6 megawatts. Each stands on a steel
        tripod held down by its own weight, so nothing was drilled into the seabed and nothing
        shows above the water. The scheme delivered its first power on 18 September 2023.

        # A year of generation

        The scheme generated 14.8 GWh of electricity in 2024, according to the readings taken at
        the end of December. That is about as much as 4,000 island homes use. The business plan
        had assumed 17 GWh, and nearly all of the shortfall arose in the first quarter, as
        Figure 1 shows.
        """),
        Chart(
            caption="Figure 1. Electricity generated in each quarter of 2024.",
            unit="GWh",
            values={"Jan–Mar": 2.1, "Apr–Jun": 4.2, "Jul–Sep": 4.1, "Oct–Dec": 4.4},
        ),
        *prose("""
        The export cable failed on 12 February and the whole array stood idle until the end of
        March. The trustees commissioned an independent investigation and have accepted all of
        its recommendations.

        The only other long stoppage came in August, when Fulmar was out of service for 23 days
        because of a leaking blade seal. The machine was lifted at a neap tide, repaired on the
        quay under warranty and put back at the next suitable slack water.

        Unlike wind, the tide keeps appointments. Our day-ahead forecasts were within three per
        cent of actual output on nine days out of ten, and the island's diesel station now plans
        its maintenance around our spring tides.

        # Running the array

        The scheme's control room is in the Old Ice House. Its walls are nearly a metre thick,
        which suits the computers better than it suits the radio. Six duty engineers share the
        watch, four of them born on the island and two recruited from the ferry.

        We took on our first two apprentices in September. They spend the winter term at college
        on the mainland and the rest of the year with us. There was one lost-time injury during
        the year, a broken wrist on the wet steps of the North Pier, which now have a handrail.

        # The working harbour

        The port remains our first duty. Ferry traffic grew for a third year, helped by the extra
        Sunday sailing, and more yachts called than in any summer on record. Shellfish landings
        fell, a decline that the creel fleet puts down partly to ground lost in the Narrows.
        """),
        Table(
            caption="Table 1. Harbour traffic.",
            header=("Measure", "2024", "2023"),
            rows=(
                ("Ferry passengers", "88,420", "83,150"),
                ("Cargo (tonnes)", "41,700", "44,900"),
                ("Shellfish (tonnes)", "612", "655"),
                ("Visiting yachts", "1,274", "1,096"),
            ),
            widths=(2, 1, 1),
        ),
        *prose("""
        Dredging of the inner basin, put off twice while the quay was full of turbine parts, was
        finished in November. The dredger brought up eleven bicycles and the bell of a schooner
        lost in 1903, which is now in the library.

        # Sharing the benefit

        The Trust promised at the time of the poll that the town would gain from the scheme
        whether or not it made a surplus. The Tide Fund keeps that promise. Its grants are decided
        by a panel of seven residents chosen by lot, and no trustee may sit on it.

        The panel received nineteen applications and made five awards, shown in Figure 2. It
        favoured things that will still be standing in twenty years. Applications for the next
        round close at the end of April.
        """),
        Chart(
            caption="Figure 2. Tide Fund grants awarded in 2024.",
            unit="£ thousand",
            values={
                "Lifeboat slip": 38,
                "Home insulation": 27,
                "School workshop": 16,
                "Sea pool": 9,
                "Net loft roof": 6,
            },
            raster=True,
        ),
        *prose("""
        # Living with the Narrows

        Our licence requires us to watch the seals, porpoises and seabirds that feed in the tide
        race, and to publish what we find. The results so far are reassuring, although one full
        year is a short record and the porpoises plainly give the rotors a wide berth.

        Relations with the creel fleet were strained by the closure of the Narrows during the
        cable repair. We gave too little notice and we have said so. A liaison group now meets
        on the first Monday of each month.

        # The year ahead

        The trustees will consider a second phase in the summer. Whatever they decide, the coming
        year brings the first planned overhaul of Curlew, a fresh survey of the cable route and
        new fendering for the ferry berth. The audited accounts will be published in May.
        """),
    ),
)
