from django.apps import AppConfig

from procedures.templatetags.panels import register_panel


class ReportsConfig(AppConfig):
    name = "portal.reports"

    def ready(self) -> None:
        register_panel("order notices", "reports/parts/on_order.html")
        register_panel("offered procedure", "reports/parts/commonest_fix.html")
        register_panel("above flowchart", "reports/parts/on_chart.html")
