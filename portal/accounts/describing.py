"""An admin's request in words, for the log. Only values from the lists here are repeated, so no secret is."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db.models import Field, Model
from django.http import HttpRequest
from django.utils.text import capfirst

from portal.accounts.models import User
from procedures.models import Procedure, Revision

# By route. One that is missing here is logged under its own name.
ACTIONS = {
    "new-person": "Added a person",
    "person": "Changed a person",
    "unlock-person": "Unlocked a person",
    "new-shop": "Added a shop",
    "shop": "Changed a shop",
    "new-vehicle": "Added a vehicle",
    "edit-vehicle": "Changed a vehicle",
    "new-manual": "Added a manual",
    "edit-manual": "Changed a manual",
    "new-folder": "Added a folder",
    "edit-folder": "Changed a folder",
    "add-to-contents": "Added a page to a folder",
    "move-in-contents": "Moved a folder or page",
    "remove-from-contents": "Took a page out of a folder",
    "new-tool": "Added a tool",
    "edit-tool": "Changed a tool",
    "edit-code": "Changed a code",
    "upload-figure": "Added a figure",
    "new-procedure": "Started a page",
    "publish": "Published a page",
    "revision": "Restored a revision",
    "withdraw": "Withdrew a page",
    "check-revision": "Checked a revision",
    "imports": "Uploaded an import",
    "publish-import": "Published an import",
    "publish-batch": "Published a batch of imports",
    "cancel-import": "Cancelled an import",
    "reread-import": "Read an import's file again",
    "question": "Said which page an imported one is",
    "answer-all-new": "Said that an import's unsure pages are new",
    "import-replaces": "Said which files an import is an edition of",
    "keep-gone-page": "Chose whether to keep a page that is gone",
    "settle-conflict": "Settled a clash",
    "dismiss-search": "Dismissed a search",
}
# A parameter such as `manual_id` names its model. These do not.
_PARAMETERS = {
    "vehicle_id": ("vehiclemodel", "pk"),
    "vehicle_slug": ("vehiclemodel", "slug"),
    "search_id": ("missedsearch", "pk"),
    "entry_id": ("contentsentry", "pk"),
    "key": ("tool", "key"),
}
_NAMING_FIELDS = ("year", "make", "model", "number", "name", "title", "code")
_TELLING_FIELDS = ("username", "role", "reason", "vehicle", "manual", "take_over_revision")


def action_of(request: HttpRequest) -> str:
    route = (request.resolver_match and request.resolver_match.url_name) or "unnamed"
    action = ACTIONS.get(route) or capfirst(route.replace("-", " "))
    return action.replace("Changed", "Removed") if "remove" in request.POST else action


def subject_of(request: HttpRequest) -> Model | None:
    """The row that the address names."""
    models = {model._meta.model_name: model for model in apps.get_models()}
    parameters = request.resolver_match.kwargs if request.resolver_match else {}
    for parameter, value in reversed(parameters.items()):
        model, field = _PARAMETERS.get(parameter, (parameter.removesuffix("_id").replace("_", ""), "pk"))
        if model in models and (parameter in _PARAMETERS or parameter.endswith("_id")):
            return models[model]._default_manager.filter(**{field: value}).first()
    return None


def name_of(request: HttpRequest, subject: Model | None) -> str:
    match subject:
        case None:
            return " ".join(filter(None, map(request.POST.get, _NAMING_FIELDS))) or _file_names(request)
        case User():
            return subject.name_and_username
        case Revision():
            return f"{subject.procedure}, {subject}"
        case _:
            return str(subject)


def link_to(subject: Model | None) -> str:
    return str(getattr(subject.procedure if isinstance(subject, Revision) else subject, "get_absolute_url", str)())


def details_of(request: HttpRequest, before: Model | None, after: Model | None) -> str:
    details = list(_changes(request, before, after)) if before and after else []
    sent = request.GET.dict() | request.POST.dict()
    for name in (*(_NAMING_FIELDS if before else ()), *_TELLING_FIELDS):
        if sent.get(name) and not hasattr(before, name):
            details.append(f"{capfirst(name.replace('_', ' '))}: {sent[name]}")
    if before and request.FILES:
        details.append(f"File: {_file_names(request)}")
    if isinstance(after, Procedure) and after.live:
        details.insert(0, capfirst(str(after.live)))
    return "; ".join(details)


def _changes(request: HttpRequest, before: Model, after: Model) -> Iterator[str]:
    for field in before._meta.concrete_fields:
        old, new = field.value_from_object(before), field.value_from_object(after)
        # The rest, such as an import's progress, moves without the admin.
        if old != new and (field.name in request.POST or isinstance(new, bool) or field.name in ("password", "pin")):
            label = capfirst(field.verbose_name)
            yield f"{label}: {_worded(old)} → {_worded(new)}" if _may_show(field) else f"{label} changed"


def _may_show(field: "Field[Any, Any]") -> bool:
    is_free_text = field.get_internal_type() in ("CharField", "TextField", "JSONField") and not field.choices
    return not is_free_text or field.name in (*_NAMING_FIELDS, *_TELLING_FIELDS)


def _worded(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "empty" if value in (None, "") else str(value)


def _file_names(request: HttpRequest) -> str:
    return ", ".join(file.name or "" for field in request.FILES for file in request.FILES.getlist(field))
