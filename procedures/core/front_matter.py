"""The lines between `---` marks that open a procedure. Not YAML, which would read "ON" and "03" as other things."""

from dataclasses import replace

from procedures.core.codes import read_code_list
from procedures.core.document import Document, Kind
from procedures.core.syntax import LineError, one_line, quote_if, unquote

MARK = "---"
LONGEST_TITLE = 300
_KINDS: dict[str, Kind] = {"diagnosis": "diagnosis", "job": "job"}


def read_setting(document: Document, line: str) -> Document:
    name, _, value = one_line(line).partition(":")
    value = value.strip()
    match name.strip().casefold():
        case "title" | "system" if len(unquote(value)) > LONGEST_TITLE:
            raise LineError(f"Keep this to {LONGEST_TITLE} characters.")
        case "title" | "system" as setting if getattr(document, setting):
            raise LineError(f"The {setting} is given twice. Keep one.")
        case "title":
            return replace(document, title=unquote(value))
        case "system":
            return replace(document, system=unquote(value))
        case "symptom":
            return replace(document, symptoms=tuple(filter(None, (*document.symptoms, unquote(value)))))
        case "kind" if value.casefold() in _KINDS:
            return replace(document, stated_kind=_KINDS[value.casefold()])
        case "kind":
            raise LineError('The kind is "diagnosis" or "job".')
        case "codes":
            try:
                return replace(document, codes=tuple(dict.fromkeys([*document.codes, *read_code_list(value)])))
            except ValueError as error:
                raise LineError(f'"{error}" is not a trouble code. Write them as P0480, P0691-P0692.') from None
    raise LineError("Between the --- lines, each line starts with title:, system:, codes:, symptom: or kind:.")


def write_front_matter(document: Document) -> str:
    settings = [
        ("title", document.title),
        ("system", document.system),
        ("kind", document.stated_kind or ""),
        ("codes", ", ".join(document.codes)),
        *(("symptom", symptom) for symptom in document.symptoms),
    ]
    return "\n".join([MARK, *(f"{name}: {quote_if(value, '^$')}" for name, value in settings if value), MARK])
