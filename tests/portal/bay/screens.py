"""Use the run screen over HTTP, sending only what its own forms hold."""

import uuid

from selectolax.lexbor import LexborHTMLParser

HTMX = {"HX-Request": "true"}


def words(node):
    return " ".join(node.text(separator=" ").split())


class Screen:
    def __init__(self, client, url, response=None):
        self.client, self.url = client, url
        self.response = response or client.get(url)
        self.status = self.response.status_code
        self.page = LexborHTMLParser(self.response.content.decode())
        self.text = words(self.page.body)

    @property
    def step(self):
        return words(self.page.css_first("#run h2"))

    @property
    def answers(self):
        return [words(button) for button in self.page.css("button[name=answer]")]

    def fields_for(self, label):
        button = next(button for button in self.page.css("#run button") if label in words(button))
        form = button
        while form.tag != "form":
            form = form.parent
        return {node.attributes["name"]: node.attributes["value"] for node in (*form.css("[type=hidden]"), button)}

    def tap(self, label, **typed):
        response = self.client.post(self.url, self.fields_for(label) | typed, headers=HTMX)
        return Screen(self.client, self.url, response)


def ask_to_start(client, order, procedure, key=None):
    return client.post(f"/orders/{order.pk}/runs/", {"key": key or uuid.uuid4(), "procedure": procedure.pk})


def start(client, order, procedure):
    return Screen(client, ask_to_start(client, order, procedure).url)
