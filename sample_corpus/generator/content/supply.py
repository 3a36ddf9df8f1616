"""The turbine contract, and an amendment that identifies it by number alone."""

from datetime import date

from ..model import Paper, Table, prose

AGREEMENT = Paper(
    title="Turbine Supply Agreement",
    subtitle="Contract TH-2021-014",
    author="Tolvenny Harbour Trust",
    dated=date(2021, 6, 14),
    blocks=(
        *prose("""
        # 1. Parties

        1.1 This agreement, numbered TH-2021-014, is made between Tolvenny Harbour Trust (the
        Trust) and Brannoch Vey Turbines Ltd (the Supplier). The Supplier's works are at Eskhollow.

        1.2 The Equipment means four tidal turbines, each rated at 1.5 megawatts with a rotor 18
        metres in diameter, together with their controls and lifting frames. It does not include
        the foundations or the export cable, which the Trust will obtain from others.

        # 2. Price and payment

        2.1 The contract price is £9,600,000, excluding tax. It is payable in the instalments set
        out in Schedule A, each within thirty days of a correct invoice.

        2.2 The price is fixed. It may be changed only by a written amendment that quotes the
        number of this agreement and is signed for both parties.

        # 3. Delivery

        3.1 The Supplier shall deliver the Equipment to the North Pier at Tolvenny by 31 March 2023.
        Risk passes to the Trust when each turbine is landed on the quay.

        3.2 For each day of late delivery the Supplier shall pay the Trust £4,000, up to a limit of
        one tenth of the contract price. No such sum is due for a day on which the harbour is
        closed by weather.

        # 4. Testing and acceptance

        4.1 Each turbine shall be run for 72 hours on the Supplier's test bed before it is shipped.
        The Trust may send two observers at its own expense.

        4.2 The Trust shall accept a turbine once it has generated without fault through one
        complete cycle of spring and neap tides. A turbine that fails three such trials may be
        rejected, and the Supplier shall then remove it and return the sums paid for it.

        # 5. Warranty

        5.1 The warranty period is 24 months from acceptance. During that period the Supplier shall
        make good any defect of design, material or workmanship, and shall bear the cost of lifting
        the turbine and putting it back.

        5.2 The warranty does not extend to damage done by anchors, fishing gear or floating
        debris, or to the growth of weed and barnacles.

        5.3 The Supplier guarantees that each turbine will be available to generate for 92 per cent
        of each year of the warranty period. Time lost through a fault in the Trust's cable or in
        the island's grid counts as available time.

        # 6. Spare parts

        6.1 The Supplier shall keep one full set of spare blades at its own works, and shall offer
        parts for the Equipment for twenty years after acceptance.

        # 7. Liability and insurance

        7.1 Neither party is liable to the other for loss of profit. The Supplier's total liability
        is limited to the contract price, except for death or personal injury.

        7.2 The Supplier shall insure the Equipment for its full value until risk passes, and shall
        show the Trust the policy on request.

        # 8. Termination

        8.1 Either party may end this agreement if the other (a) becomes insolvent, or (b) fails to
        remedy a serious breach within sixty days of being told of it in writing.

        8.2 If control of the Supplier passes to another person, the Supplier shall tell the Trust
        within ten days, and the Trust may end this agreement within the following three months.

        # 9. Disputes

        9.1 A dispute shall go first to the chief executives of the parties. If they have not
        settled it within 28 days it shall be decided by a single arbitrator, sitting at Tolvenny.
        Work shall continue in the meantime.

        Signed by Maren Oskerry, Chief Executive, for the Trust, and by Joren Maltravick, Managing
        Director, for the Supplier.
        """),
        Table(
            caption="Schedule A. Instalments of the contract price.",
            header=("Milestone", "Share", "Amount (£)"),
            rows=(
                ("Signature", "10%", "960,000"),
                ("Design approved", "15%", "1,440,000"),
                ("Factory tests passed", "35%", "3,360,000"),
                ("Delivery to the quay", "25%", "2,400,000"),
                ("Acceptance of the last turbine", "15%", "1,440,000"),
                ("Total", "100%", "9,600,000"),
            ),
            widths=(3, 1, 1),
            ends_in_total=True,
        ),
    ),
)

AMENDMENT = Paper(
    title="Amendment No. 1",
    subtitle="Contract TH-2021-014",
    author="Tolvenny Harbour Trust",
    dated=date(2022, 11, 9),
    blocks=prose("""
        # Background

        This amendment is made under clause 2.2 of contract TH-2021-014, between the parties to
        that contract. Words defined there have the same meaning here.

        A fire at the foundry that casts the Supplier's rotor hubs has delayed production, and the
        Trust has asked for a harder coating on the blades after finding more grit in the water than
        it expected. The parties have agreed to settle both matters together.

        # Changes

        1. The delivery date in clause 3.1 is postponed to 31 July 2023. The Trust gives up any
        claim for delay before that date.

        2. The contract price in clause 2.1 is increased to £10,150,000. The whole of the increase
        is payable with the last instalment.

        3. The warranty period under contract TH-2021-014 is extended to 60 months from acceptance.
        Clause 5.1 is to be read accordingly.

        4. In place of the arrangement in clause 6.1, the Supplier shall keep the spare blades in
        Shed 9 at Tolvenny. The Trust shall provide the shed free of rent and keep it dry.

        # Effect

        These changes take effect on the date of this amendment. All other terms, including the
        daily sum for late delivery and the guarantee of availability, remain as they were.

        Signed by Maren Oskerry for the Trust and by Joren Maltravick for the Supplier.
        """),
)
