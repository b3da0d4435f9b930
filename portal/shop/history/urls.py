from django.urls import path

from portal.shop.history import views

urlpatterns = [
    path("import-history/", views.upload, name="import-history"),
    path("import-history/<slug:token>/", views.preview, name="preview-history"),
]
