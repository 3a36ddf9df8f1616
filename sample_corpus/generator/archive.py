"""Which content goes into which file."""

from .content import (
    accounts,
    board,
    cable_fault,
    charters,
    correspondence,
    operations,
    review,
    supply,
    wildlife,
)
from .render import mail, pdf, scan, slides, word, workbook


def documents() -> dict[str, bytes]:
    """Return each file's bytes by its path below corpus/."""
    return {
        "board/minutes-2024-10-17.docx": word.render(board.MINUTES),
        "board/phase-two-briefing.pptx": slides.render(board.PHASE_TWO),
        "contracts/charter-patient-heron-2023.pdf": pdf.render(charters.HERON_2023),
        "contracts/charter-patient-heron-2024.pdf": pdf.render(charters.HERON_2024),
        "contracts/charter-sable-wren-2024.pdf": pdf.render(charters.WREN_2024),
        "contracts/turbine-supply-agreement.pdf": pdf.render(supply.AGREEMENT),
        "contracts/amendment-1.pdf": pdf.render(supply.AMENDMENT),
        "correspondence/creel-fishers-letter.pdf": scan.render(correspondence.FISHERS_LETTER),
        "correspondence/invoice-query.eml": mail.render(correspondence.INVOICE_QUERY),
        "operations/control-room-log.txt": operations.LOG.encode(),
        "operations/duty-handbook.md": operations.HANDBOOK.encode(),
        "operations/operating-record-2024.xlsx": workbook.render(operations.RECORD),
        "reports/accounts-2024.pdf": pdf.render(accounts.ACCOUNTS),
        "reports/annual-review-2024.pdf": pdf.render(review.REVIEW),
        "reports/cable-fault-investigation.pdf": pdf.render(cable_fault.INVESTIGATION),
        "reports/wildlife-monitoring-2024.pdf": pdf.render(wildlife.MONITORING),
    }
