from django.urls import include, path

from portal import views

urlpatterns = [
    path("healthz", views.health, name="health"),
    # Routes are tried in turn, so those that technicians ask for all day come first.
    path("", include("procedures.urls")),
    path("", include("portal.bay.urls")),
    path("", include("portal.reports.urls")),
    path("", include("portal.shop.urls")),
    path("", include("portal.accounts.urls")),
    path("", include("portal.upkeep.urls")),
    path("", include("portal.api.urls")),
]

handler400 = views.bad_request
handler403 = views.forbidden
handler404 = views.not_found
handler500 = views.server_error
