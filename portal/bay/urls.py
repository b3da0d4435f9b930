from django.urls import path

from portal.bay.views import order, run

urlpatterns = [
    path("orders/<int:order_id>/", order.order, name="order"),
    path("orders/<int:order_id>/runs/", order.start, name="start-run"),
    path("orders/<int:order_id>/close/", order.close, name="close-order"),
    path("runs/<int:run_id>/", run.run, name="run"),
]
