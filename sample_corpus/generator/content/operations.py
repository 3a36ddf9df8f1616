"""The control room's working papers: a handbook, a log and a workbook."""

from datetime import date

from ..model import FICTION_NOTICE, Sheet, Workbook

HANDBOOK = f"""\
# Duty Engineer's Handbook

Tolvenny Harbour Trust, Skerrith Narrows tidal scheme. Third edition, 4 November 2024.

## Taking over the watch

Watches change at 07:00 and 19:00. Read the log back to your own last entry, check the tide
table against the forecast of output, and make a test call to the harbour office on VHF
channel 14. Do not take over while a switching operation is under way.

## Operating limits

The turbines start by themselves when the current reaches 1.0 metres per second. They turn to
face the new tide at each slack water, which takes about six minutes.

| Condition | Limit | What to do |
| --- | --- | --- |
| Wave height at the Narrows buoy | 4.5 m | Stop all turbines and feather the blades |
| Gearbox oil temperature | 78 °C | Halve the output of that turbine |
| Humidity in the nacelle | 60% | Stop that turbine and call the scheme manager |

## Alarms

### A vessel near the cable

Anchoring is prohibited within 400 metres of the export cable. If the drift alarm sounds:

1. Call the vessel on channel 16 and give her the bearing of the cable.
2. Wake the harbour master, whatever the hour.
3. If she may have fouled the cable, tell her to buoy and slip her anchor, never to heave.

### Divers in the water

All four turbines must be braked and locked before a dive begins. The dive supervisor keeps the
locking keys until the last diver is out. Nobody may shorten this procedure.

## Stores and keys

The key to Shed 9 is held by Nessa Corrowick, the storekeeper. Shed 4, which has the ropes and
buoys, opens with the ordinary pier key. Sign for whatever you take, and shut the door behind
you: the starlings have been in twice.

---

*{FICTION_NOTICE}*
"""

LOG = f"""\
TOLVENNY HARBOUR TRUST - CONTROL ROOM LOG
Night watch, 11 to 12 February 2024
Duty engineer: Rhona Skellaby

19:00  Took over the watch. All four turbines available. Gale warning in force.

20:35  Evening ferry cancelled. Harbour entrance closed because of the swell.

23:50  Slack water. All turbines turned for the flood without fault.

02:40  Array at full output. Highest gust of the night, 58 knots, recorded
       at the North Pier.

03:17  Main breaker tripped on an earth fault. All output lost. No signal
       from any turbine. Brakes should have applied themselves.

03:24  Checked the substation by camera. No smoke and no sign of damage.
       Did not try to close the breaker again.

03:31  Rang Idris Pellowick, who is coming in.

03:48  Island diesel station confirms that it has picked up the load.
       No customers lost supply.

04:20  Harbour master rang. A vessel off Gullet Head reports a fouled anchor.

05:45  Insulation test shows one core down to earth. Echo test puts the fault
       about 900 metres from the shore.

06:30  Cable isolated and earthed under permit 0412. Insurer's night line told.

07:00  Handed over to Piran Ashlock. Wind easing. Kettle also broken.

{FICTION_NOTICE}
"""

RECORD = Workbook(
    title="Operating Record 2024",
    author="Tolvenny Harbour Trust",
    dated=date(2025, 4, 10),
    sheets=(
        Sheet(
            name="Generation",
            title="Generation by turbine in 2024, in MWh, after correction of the meter",
            header=("Month", "Curlew", "Dunlin", "Fulmar", "Petrel", "All turbines"),
            rows=tuple(
                (month, *outputs, sum(outputs))
                for month, outputs in {
                    "January": (372, 361, 340, 352),
                    "February": (131, 127, 120, 124),
                    "March": (23, 22, 21, 22),
                    "April": (352, 343, 322, 333),
                    "May": (358, 348, 327, 337),
                    "June": (342, 333, 313, 322),
                    "July": (366, 356, 335, 343),
                    "August": (370, 360, 88, 347),
                    "September": (358, 348, 327, 337),
                    "October": (372, 362, 340, 351),
                    "November": (359, 349, 328, 339),
                    "December": (371, 360, 339, 350),
                }.items()
            ),
            totalled=True,
        ),
        Sheet(
            name="Turbines",
            title="Register of turbines",
            header=("Turbine", "Serial number", "Installed", "Next overhaul", "Water depth (m)"),
            rows=(
                ("Curlew", "BV-1507", date(2023, 8, 9), date(2025, 8, 18), 34),
                ("Dunlin", "BV-1508", date(2023, 8, 11), date(2026, 5, 11), 36),
                ("Fulmar", "BV-1511", date(2023, 8, 24), date(2027, 6, 14), 41),
                ("Petrel", "BV-1512", date(2023, 9, 7), date(2026, 8, 6), 38),
            ),
        ),
    ),
)
