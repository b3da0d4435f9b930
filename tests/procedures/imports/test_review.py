from django.core.files.base import ContentFile
from selectolax.lexbor import LexborHTMLParser

from procedures.models import Figure, Procedure, Revision
from tests import build
from tests.procedures.extract.making import pdf, png
from tests.procedures.imports.manuals import HORN, WIPER, illustrated

SCRIPTED = illustrated(
    "It is loud. <script id=theirs>document.title = 1</script> <img id=theirs src='/theirs.png' onerror='x()'>"
    "&lt;b id=theirs&gt;typed&lt;/b&gt; <a href='javascript:x()'>More</a>"
)


def test_the_review_lists_procedures_with_findings_first(desk):
    sound = WIPER.replace("| - |", "| Go to Step 1 |")
    shown = desk.page(desk.read(f"{sound}\n{HORN}"))
    assert shown.index("Horn Silent") < shown.index("gives no next step") < shown.index("Wiper Stalls")


def test_a_procedure_is_shown_beside_its_source_after_its_findings(desk):
    shown = desk.page(desk.read(HORN).candidates.get())
    assert shown.index("gives no next step") < shown.index("| 2 | Look at the fuse.")


def test_only_an_admin_marks_a_procedure_checked(desk, technician):
    desk.load(HORN)
    url = f"/revisions/{Revision.objects.get().pk}/check/"
    assert technician.post(url).status_code == 403
    assert not Revision.objects.get().is_checked
    desk.client.post(url)
    assert Revision.objects.get().sign_off.checked_by == desk.client.user


def test_a_pdfs_pages_are_shown_to_technicians_only_once_published(desk, technician):
    job = desk.read(pdf([["Horn Location", "The horn sits behind the grille."]]), "horn.pdf")
    source = job.candidates.get().get_absolute_url()
    urls = (source, f"{source}pages/1/", f"{source}pages/2/")
    assert [technician.get(url).status_code for url in urls] == [404, 404, 404]
    desk.publish(job)
    assert [technician.get(url).status_code for url in urls] == [200, 200, 404]


def test_only_admins_reach_an_import_or_act_on_it(desk, technician, manager):
    job = desk.read(HORN)
    url = job.get_absolute_url()
    for client in (technician, manager):
        replies = [client.get(url), client.get(f"{url}original/")]
        replies += map(client.post, (f"{url}publish/", f"{url}cancel/", f"/imports/batches/{job.batch}/publish/"))
        assert {reply.status_code for reply in replies} == {403}


def test_the_original_is_kept_whole_and_only_ever_downloaded(desk):
    reply = desk.client.get(f"/imports/{desk.load(SCRIPTED, 'horn.html').pk}/original/")
    assert reply.getvalue() == SCRIPTED.encode()
    assert reply["Content-Type"] == "application/octet-stream"
    assert reply["Content-Disposition"].startswith("attachment")


def test_an_imported_figure_is_served_to_signed_in_users_only(desk, technician, client):
    desk.load(illustrated(), "horn.html")
    url = f"/figures/{Figure.objects.get().pk}/"
    assert url in technician.get(Procedure.objects.get().get_absolute_url(), follow=True).content.decode()
    assert technician.get(url).getvalue() == png()
    assert client.get(url).status_code == 302


def test_a_drawing_with_a_script_is_served_sandboxed(desk):
    drawing = ContentFile(b"<svg><script>x()</script></svg>", "a.svg")
    reply = desk.client.get(f"/figures/{build.manual().figures.create(name='a.svg', file=drawing).pk}/")
    assert b"<svg>" in reply.getvalue()
    assert "sandbox" in reply["Content-Security-Policy"]
    assert reply["X-Content-Type-Options"] == "nosniff"


def test_imported_html_never_reaches_a_page_as_markup(desk):
    job = desk.load(SCRIPTED, "horn.html")
    for shown in (job.candidates.get(), Procedure.objects.get()):
        page = LexborHTMLParser(desk.client.get(shown.get_absolute_url(), follow=True).content)
        assert "It is loud." in page.text()
        assert page.css("#theirs, [onerror], [src*=theirs], [href^=javascript]") == []
