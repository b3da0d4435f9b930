from django.urls import reverse


class Window:
    """One browser tab on a procedure's editor."""

    def __init__(self, client, procedure):
        self.client, self.procedure = client, procedure
        opened = client.get(self.url("edit")).context
        self.text, self.fields = opened["source"], opened["fields"]

    def url(self, name):
        return reverse(name, args=[self.procedure.pk])

    def save(self, **more):
        sent = self.fields | {"source": self.text.replace("\n", "\r\n")} | more
        return self.client.post(self.url("edit"), sent, headers={"HX-Request": "true"})

    def change(self, old, new, **more):
        assert old in self.text
        self.text = self.text.replace(old, new)
        return self.save(**more)

    def review(self):
        return self.client.get(self.url("publish"))

    def publish(self, reviewed=None, **more):
        stamp = (reviewed or self.review()).context["form"]["stamp"].value()
        return self.client.post(self.url("publish"), {"stamp": stamp, "reason": "A better way"} | more)


def live(procedure):
    procedure.refresh_from_db()
    return procedure.live
