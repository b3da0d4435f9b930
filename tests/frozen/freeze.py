"""Write the frozen samples anew: `python -m tests.frozen.freeze`.

Once a version is released, its samples stand for what shops and their programs hold. Add new ones beside them then.
"""

import json
import os
import tempfile
from pathlib import Path

from portal import environment
from portal.commands import site
from tests.frozen.samples import BACKUP, MANUAL, OPENAPI


def freeze():
    from portal.backups.backup import back_up
    from procedures.actions.export import export_manual
    from tests import build, small_shop

    small_shop.stock()
    back_up(BACKUP)
    with MANUAL.open("wb") as file:
        export_manual(build.manual(), file)
    document = build.client_for(build.user("admin")).get("/api/v1/openapi.json").json()
    OPENAPI.write_text(json.dumps(document, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    for name in [name for name in os.environ if name.startswith(("BAYBOOK_", "DATABASE_URL"))]:
        del os.environ[name]
    with tempfile.TemporaryDirectory() as data:
        os.environ["BAYBOOK_DATA"] = data
        Path(data, "secret-key").write_text("an invented key, for the frozen sample of a backup and nothing else")
        environment.select(demo=False)
        with site.opened():
            freeze()
