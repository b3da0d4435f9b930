from django.urls import path

from portal.history import views

urlpatterns = [
    path("import-history/", views.upload, name="import-history"),
    path("import-history/done/<int:import_id>/", views.past_import, name="past-import"),
    path("import-history/<slug:token>/", views.preview, name="preview-history"),
]
