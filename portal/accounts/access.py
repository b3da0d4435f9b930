"""One decorator for each permission in `models.PERMISSIONS`."""

from django.contrib.auth.decorators import permission_required

site_admins_only = permission_required("site.manage", raise_exception=True)
managers_only = permission_required("orders.manage", raise_exception=True)
order_writers_only = permission_required("orders.write", raise_exception=True)
run_writers_only = permission_required("runs.write", raise_exception=True)
