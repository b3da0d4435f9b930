from django.apps import AppConfig

from procedures.templatetags.panels import register_panel


class BackupsConfig(AppConfig):
    name = "portal.backups"
    # Backups store each app's migrations under its label, so it never changes.
    label = "upkeep"

    def ready(self) -> None:
        register_panel("board notices", "backups/trouble.html")
