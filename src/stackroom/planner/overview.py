"""What the library holds, told from its register."""

from stackroom.reader.checked import Checked
from stackroom.retrieval.view import View


def overview(view: View) -> Checked:
    return Checked()
