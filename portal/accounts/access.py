"""One decorator for each permission in `models.PERMISSIONS`."""

from django.contrib.auth.decorators import permission_required

from procedures.access import admin_guard

site_admins_only = admin_guard("site.manage")
managers_only = permission_required("orders.manage", raise_exception=True)
order_writers_only = permission_required("orders.write", raise_exception=True)
run_writers_only = permission_required("runs.write", raise_exception=True)
