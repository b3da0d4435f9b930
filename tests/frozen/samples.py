from pathlib import Path

FOLDER = Path(__file__).parent
BACKUP = FOLDER / "backup-1.zip"
MANUAL = FOLDER / "manual-1.zip"
OPENAPI = FOLDER / "openapi-v1.json"
