from django.urls import path

from portal.backups import views

urlpatterns = [path("backups/", views.backups, name="backups")]
