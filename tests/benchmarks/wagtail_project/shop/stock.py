"""Reads the pages as JSON, publishes them for signed-in users only, and prints a session for each user."""

import json
import sys

import django
from django.core.management import call_command


def stock(people, pages):
    from django.contrib.auth.models import User
    from django.test import Client
    from wagtail.models import PageViewRestriction, Site

    from shop.models import AnswerField, AnswerPage, ProcedurePage

    home = Site.objects.get().root_page
    PageViewRestriction.objects.create(page=home, restriction_type=PageViewRestriction.LOGIN)
    for slug, title, body in pages:
        home.add_child(instance=ProcedurePage(slug=slug, title=title, body=body))
    fields = [AnswerField(label=label, field_type="singleline") for label in ("Answer", "Reading")]
    home.add_child(instance=AnswerPage(slug="answer", title="Answer", form_fields=fields))
    for number in range(people):
        client = Client()
        client.force_login(User.objects.create_user(f"technician{number}"))
        print(client.cookies["sessionid"].value)


if __name__ == "__main__":
    django.setup()
    call_command("makemigrations", "shop", verbosity=0)
    call_command("migrate", verbosity=0)
    stock(**json.load(sys.stdin))
    call_command("update_index", verbosity=0)
