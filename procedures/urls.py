from django.urls import path

from procedures.views import files, imports, library, review

urlpatterns = [
    path("library/", library.library, name="library"),
    path("library/<str:vehicle_slug>/", library.vehicle, name="vehicle"),
    path("library/<str:vehicle_slug>/manuals/<int:manual_id>/", library.manual, name="manual"),
    path("library/<str:vehicle_slug>/procedures/<int:procedure_id>/", library.procedure, name="procedure"),
    path("manuals/<int:manual_id>/", library.manual_anywhere, name="manual-anywhere"),
    path("procedures/<int:procedure_id>/", library.procedure_anywhere, name="procedure-anywhere"),
    path("revisions/<int:revision_id>/check/", library.check_revision, name="check-revision"),
    path("figures/<int:figure_id>/", files.figure, name="figure"),
    path("imports/", imports.imports, name="imports"),
    path("imports/<int:import_id>/", imports.one_import, name="import"),
    path("imports/<int:import_id>/publish/", imports.publish, name="publish-import"),
    path("imports/<int:import_id>/cancel/", imports.cancel, name="cancel-import"),
    path("imports/<int:import_id>/original/", files.original, name="import-original"),
    path("imports/batches/<uuid:batch>/publish/", imports.publish_all, name="publish-batch"),
    path("sources/<int:candidate_id>/", review.candidate, name="candidate"),
    path("sources/<int:candidate_id>/settle/", review.settle, name="settle-conflict"),
    path("sources/<int:candidate_id>/pages/<int:page>/", files.source_page, name="source-page"),
]
