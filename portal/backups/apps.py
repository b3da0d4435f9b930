from django.apps import AppConfig


class BackupsConfig(AppConfig):
    name = "portal.backups"
    # Backups store each app's migrations under its label, so it never changes.
    label = "upkeep"
