"""Documents for tests: typed out, or generated with words chosen to confuse the format."""

import textwrap

from hypothesis import strategies as st

from procedures.core.format import document as parts
from procedures.core.format.parse import parse
from procedures.core.format.syntax import one_line


def parsed(body, settings=""):
    return parse(f"---\ntitle: Sample\n{settings}---\n{textwrap.dedent(body).strip()}\n")


def document(body):
    result = parsed(body)
    assert result.errors == []
    return result.document


FRAGMENTS = [
    *' ,:."“”\\-()éΩ1',
    *("  ", "- ", "* ", "> ", "# ", "## ", "---", "[[", "]]", "![", "](", "->", "<b>"),
    *("2a", "5 Nm", "J-1234", "fuse", "Yes", "No", "Next", "Step ", ", with ", ", without ", ", then ", " in "),
    *("go to step 2", "finish", "repair ", "Do ", "not in the manual"),
    *("Question: ", "Measure: ", "Torque: ", "Tool: ", "Code: ", "WARNING: ", "title: "),
]
_jumble = st.lists(st.sampled_from(FRAGMENTS), max_size=6).map("".join)
_maybe = _jumble.map(one_line)
_words = _maybe.filter(bool)
_prose = st.lists(_jumble.map(str.rstrip), min_size=1, max_size=4).map(lambda lines: "\n".join(lines).strip())
_names = st.sampled_from(["Fan motor", "DTC P0480: Relay, low", 'The "quick" test', "Step by step", "No. 2."])
_links = st.builds(parts.Link, _names, st.just("") | _names)
_numbers = st.sampled_from(["1", "2", "3", "4", "K2", "2a.1"])


def _tuples(items, most, **options):
    return st.lists(items, max_size=most, **options).map(tuple)


def _as_the_format_holds_them(blocks):
    """Two pieces of prose in a row are one piece."""
    is_prose = [isinstance(block, parts.Text) for block in blocks]
    return tuple(block for at, block in enumerate(blocks) if not (at and is_prose[at] and is_prose[at - 1]))


_cells = _tuples(st.sampled_from(["", "5 Nm", "No: go to step 2", "a \\| b", "[[Fan|motor]]", "---"]), 3, min_size=1)
_passes = st.tuples(st.sampled_from(["30 N·m (22 lb-ft)", "7,5 Nm", "90°"]), _words)
_blocks = _tuples(
    st.one_of(
        st.builds(parts.Text, _prose.filter(bool)),
        st.builds(parts.Table, _cells, _tuples(_cells, 2)),
        st.builds(parts.Notice, st.sampled_from(["warning", "caution", "note", "doubt"]), _prose),
        st.builds(parts.Figure, _maybe, st.sampled_from(["", "fan.svg"])),
        st.builds(parts.Torque, _maybe, _passes | _passes.map(lambda passes: passes[:1])),
        st.builds(parts.Tool, _maybe, _words),
        st.builds(parts.Supply, st.sampled_from(["new part", "fluid", "capacity"]), _words),
        st.builds(parts.Descriptor, st.sampled_from(["P0480", "03"]), _maybe),
        st.builds(parts.Call, _links),
    ),
    3,
).map(_as_the_format_holds_them)
_branches = st.builds(
    parts.Branch,
    label=st.sampled_from(["Yes", "No"]) | _maybe,
    target=st.one_of(
        st.builds(parts.ToStep, _numbers),
        st.builds(parts.ToStep, _numbers, _names | _maybe),
        st.builds(parts.ToProcedure, _links),
        st.builds(parts.Finish, _maybe),
        st.just(parts.NotInManual()),
    ),
    action=_maybe,
    is_repair=st.booleans(),
    when=st.none() | st.builds(parts.Condition, _words, st.booleans()),
)
_steps = st.builds(parts.Step, _numbers, _maybe, _blocks, _maybe, _maybe, _maybe, _tuples(_branches, 3), _maybe)


def _sections(titles):
    return st.builds(parts.Section, titles, _blocks, _tuples(_steps, 4, min_size=1, unique_by=lambda step: step.number))


documents = st.builds(
    parts.Document,
    title=_words,
    sections=st.builds(
        lambda first, others: (first, *others),
        _sections(st.just("")),
        _tuples(_sections(_names | _words.filter(parts.slug)), 2, unique_by=lambda section: parts.slug(section.title)),
    ),
    codes=_tuples(st.sampled_from(["P0480", "U0100", "03"]), 2, unique=True),
    system=_maybe,
    symptoms=_tuples(_words, 2),
    stated_kind=st.sampled_from([None, "diagnosis", "job"]),
)
