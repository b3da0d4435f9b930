from django.urls import path

from portal.upkeep import views

urlpatterns = [path("backups/", views.backups, name="backups")]
