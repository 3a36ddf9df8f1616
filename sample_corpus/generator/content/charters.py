"""Three charters on one form. Two of them differ only in their year and their daily hire."""

from dataclasses import dataclass, replace
from datetime import date

from ..model import Paper, long_date, prose


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    vessel: str
    owner: str
    description: str
    work: str
    signed: date
    start: date
    end: date
    daily_hire: int  # Pounds.
    further_right: str = ""


def _charter(terms: Terms) -> Paper:
    return Paper(
        title=f"Vessel Charter: {terms.vessel}, {terms.start.year}",
        subtitle="Standard form for harbour craft",
        author="Tolvenny Harbour Trust",
        dated=terms.signed,
        blocks=prose(f"""
        # 1. The vessel

        The {terms.vessel} is owned by {terms.owner} (the Owner). She is {terms.description}. The
        Owner lets her, with her master and crew, to Tolvenny Harbour Trust (the Trust) for
        {terms.work}.

        # 2. Period and hire

        The charter runs from {long_date(terms.start)} to {long_date(terms.end)}. The Trust shall
        pay hire of £{terms.daily_hire:,} for each day on which the vessel works, and half that
        sum for a day lost to weather. Accounts are settled monthly. The Trust supplies fuel and a
        berth free of dues.

        # 3. The Owner's duties

        The Owner shall keep the vessel seaworthy, certified and properly crewed, with her charts
        corrected to date. The master alone decides whether it is safe to sail. No hire is due
        while the vessel is broken down.

        # 4. Insurance

        The Owner shall insure the vessel against claims by third parties for at least £5,000,000,
        and shall report any accident to the harbour master within twelve hours.

        # 5. Ending the charter

        Either party may end the charter at once for a serious breach, or if the vessel is lost or
        is unfit for work for more than fourteen days together. {terms.further_right}

        Signed for the Trust by Corwin Haskerly, Harbour Master, and countersigned for the Owner.
        """),
    )


_HERON = Terms(
    vessel="Patient Heron",
    owner="Quenneby Workboats Ltd",
    description="an aluminium catamaran of 14 metres, built in 2017",
    work="survey work and the carriage of staff",
    signed=date(2023, 3, 6),
    start=date(2023, 4, 1),
    end=date(2023, 9, 30),
    daily_hire=1850,
)

HERON_2023 = _charter(_HERON)
HERON_2024 = _charter(
    replace(
        _HERON,
        signed=date(2024, 3, 6),
        start=date(2024, 4, 1),
        end=date(2024, 9, 30),
        daily_hire=1975,
    )
)
WREN_2024 = _charter(
    Terms(
        vessel="Sable Wren",
        owner="Ulverne Towage Ltd",
        description="a steel tug of 26 metres with a deck crane, built in 2009",
        work="towing and lifting",
        signed=date(2023, 12, 11),
        start=date(2024, 1, 8),
        end=date(2024, 12, 20),
        daily_hire=4300,
        further_right="The Trust may also end it on thirty days' notice after a change of control "
        "of the Owner.",
    )
)
