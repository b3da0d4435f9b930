"""Uploads and static files."""

import os
from typing import Any

from portal import environment

MEDIA_ROOT = environment.data_folder() / "uploads"
FILE_UPLOAD_PERMISSIONS = 0o600
DATA_UPLOAD_MAX_MEMORY_SIZE = 20_000_000
DATA_UPLOAD_MAX_NUMBER_FILES = 200

STATIC_URL = "/static/"
STATICFILES_DIRS = [environment.ASSETS / "static"]
# `baybook serve` collects, names and compresses the files first. Anything else serves them from where they lie.
STATIC_ROOT = os.environ.get("BAYBOOK_STATIC_ROOT")
WHITENOISE_USE_FINDERS = WHITENOISE_AUTOREFRESH = not STATIC_ROOT
STORAGES: dict[str, dict[str, Any]] = {
    "default": {"BACKEND": "procedures.storage.SyncedStorage"},
    "staticfiles": {
        "BACKEND": "whitenoise.storage.CompressedManifestStaticFilesStorage"
        if STATIC_ROOT
        else "django.contrib.staticfiles.storage.StaticFilesStorage"
    },
}
if _bucket := environment.bucket():
    STORAGES["default"] = {"BACKEND": "portal.storage.bucket.BucketStorage", "OPTIONS": _bucket}
