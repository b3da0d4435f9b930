from contextlib import suppress

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from procedures.extract.results import UnreadableFile
from tests.fuzz.targets import assert_publishable
from tests.procedures.extract.making import pdf, zipped
from tests.procedures.extract.samples import PAGES, STEP_TABLE, TEXTS

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=[*HealthCheck]
)

MARKS = [
    *'#>|*-:?."\\[]()<>•\t \n',
    "Step 1",
    "Torque: ",
    "Question: ",
    "Yes: go to step 2",
    "5 Nm",
    "90°",
    "²",
    "[[a]]",
]
scraps = st.lists(st.sampled_from(MARKS) | st.text(max_size=3), max_size=6).map("".join)


@st.composite
def damaged(draw, samples, separator):
    """A sample with some lines lost, moved, cut short or mixed with scraps."""
    lines = draw(st.sampled_from(samples)).split(separator)
    others = st.sampled_from([line for sample in samples for line in sample.split(separator)])
    for _ in range(draw(st.integers(1, 8))):
        index = draw(st.integers(0, len(lines) - 1))
        line, cut = lines[index], draw(st.integers(0, len(lines[index])))
        changes = ["", line[:cut] + draw(scraps), draw(scraps) + line[cut:], line[:cut] + draw(scraps) + line[cut:]]
        lines[index] = draw(st.sampled_from([*changes, line + separator + draw(others)]))
    return separator.join(lines)


def check_is_publishable_or_refused(imported, content, name):
    with suppress(UnreadableFile):
        assert_publishable(imported(content, name))


@seeded
@given(damaged(TEXTS, "\n") | st.lists(scraps).map("\n".join))
def test_any_text_can_be_published_or_is_refused(imported, text):
    check_is_publishable_or_refused(imported, text, "manual.txt")


@seeded
@given(damaged(PAGES, "<br>"))
def test_any_html_can_be_published_or_is_refused(imported, text):
    check_is_publishable_or_refused(imported, text, "manual.html")


@seeded
@given(st.sampled_from([pdf([["Oil the hinge."]]), zipped({"a.txt": STEP_TABLE})]), st.data())
def test_any_corrupted_file_can_be_published_or_is_refused(imported, content, data):
    index = data.draw(st.integers(0, len(content) - 1))
    corrupted = content[:index] + data.draw(st.binary(min_size=1, max_size=1)) + content[index + 1 :]
    check_is_publishable_or_refused(imported, corrupted, "file")
