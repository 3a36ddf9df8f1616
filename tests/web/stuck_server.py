"""`stackroom serve` with scripted models, of which the reader hangs on one document."""

import sys
from unittest.mock import patch

from stackroom.cli import main
from tests.stand_ins import StandIns
from tests.web.client import Gate

if __name__ == "__main__":
    models = StandIns()
    models.reader.knows("900 pounds", asked="fee")
    Gate(models.reader, "read", cue="1998")
    with patch("stackroom.models.installed.InstalledModels", lambda settings: models):
        main(["serve", "--port", "0", "--no-browser", "--json", "-L", sys.argv[1]])
