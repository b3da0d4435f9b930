from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.shortcuts import render
from django.urls import include, path
from wagtail.models import Page


@login_required
def search(request):
    found = Paginator(Page.objects.live().search(request.GET["query"]), 10).page(1)
    return render(request, "shop/search.html", {"found": found})


urlpatterns = [path("search/", search), path("", include("wagtail.urls"))]
