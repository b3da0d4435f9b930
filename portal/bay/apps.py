from django.apps import AppConfig

from procedures.templatetags.panels import register_panel


class BayConfig(AppConfig):
    name = "portal.bay"

    def ready(self) -> None:
        register_panel("procedure actions", "bay/procedure_actions.html")
