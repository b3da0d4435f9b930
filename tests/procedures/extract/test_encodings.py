import pytest

from procedures.extract.readers.files import as_text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["Less than −40 °C", "−5", "Colder than −39 °C ≥ 3 V ± 1\n", "1;12,50 €"])
def test_a_few_figures_keep_their_signs(text, encoding):
    assert as_text(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-le"])
def test_text_that_is_not_utf_8_is_not_taken_for_it(encoding):
    text = "Tighten the cover bolts to 25 N·m, and then check that the engine runs at 90 °C.\n"
    assert as_text(text.encode(encoding)) == text
