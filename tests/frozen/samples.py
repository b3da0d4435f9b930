from pathlib import Path

FOLDER = Path(__file__).parent
BACKUP = FOLDER / "backup-1.zip"
MANUAL = FOLDER / "manual-1.zip"
OPENAPI = FOLDER / "openapi-v1.json"
# One shop as release 0.1.0 left it. The data folder has a dump of its database in place of Postgres's own files.
SHOP_BACKUP = FOLDER / "shop-0.1.0-backup.zip"
SHOP_DATA = FOLDER / "shop-0.1.0-data.zip"
