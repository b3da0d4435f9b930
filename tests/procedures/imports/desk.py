from django.core.files.uploadedfile import SimpleUploadedFile

from procedures.imports.worker import work_on_next
from procedures.models import Import
from tests import build


class Desk:
    """An admin at the import pages, with a worker that runs only when asked."""

    def __init__(self, client, folder):
        self.client, self.folder = client, folder

    def send(self, files=(), **fields):
        uploads = [
            SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)
            for name, content in dict(files).items()
        ]
        return self.client.post("/imports/", {"vehicle": build.VEHICLE, "file": uploads} | fields)

    def work(self):
        while work_on_next():
            pass

    def read(self, content, name="horn.txt", **fields):
        self.send({name: content}, **fields)
        self.work()
        return Import.objects.first()

    def press(self, job, action):
        self.client.post(f"/imports/{job.pk}/{action}/")
        job.refresh_from_db()

    def publish(self, job):
        self.press(job, "publish")
        self.work()
        job.refresh_from_db()
        return job

    def load(self, *arguments, **fields):
        return self.publish(self.read(*arguments, **fields))

    def page(self, of):
        return self.client.get(of.get_absolute_url()).content.decode()

    def stored(self):
        """Every file and folder that imports have left."""
        return list(self.folder.glob("imports/**/*"))
