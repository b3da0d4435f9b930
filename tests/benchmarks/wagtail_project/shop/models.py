from modelcluster.fields import ParentalKey
from wagtail.contrib.forms.models import AbstractForm, AbstractFormField
from wagtail.fields import RichTextField
from wagtail.models import Page
from wagtail.search import index


class ProcedurePage(Page):
    body = RichTextField()
    search_fields = [*Page.search_fields, index.SearchField("body")]


class AnswerPage(AbstractForm):
    pass


class AnswerField(AbstractFormField):
    page = ParentalKey(AnswerPage, related_name="form_fields")
