from django.template import engines

from procedures.keeping import Kept


def test_what_was_used_longest_ago_makes_room():
    kept = Kept(most_characters=80)
    for key in range(8):
        kept.put(key, "value", 10)
    kept.get(0)
    kept.put(8, "value", 10)
    assert [key for key in range(9) if kept.get(key) is None] == [1]


def test_one_huge_value_does_not_push_out_the_rest():
    kept = Kept(most_characters=80)
    kept.put("small", "value", 10)
    assert kept.put("huge", "returned all the same", 79) == "returned all the same"
    assert (kept.get("small"), kept.get("huge")) == ("value", None)


def test_a_fragment_is_kept_by_its_values_and_not_at_all_if_one_is_missing():
    template = engines["django"].from_string("{% kept key %}{{ text }}{% endkept %}")
    contexts = [
        {"key": 1, "text": "<a"},
        {"key": 1, "text": "b"},
        {"key": 2, "text": "c"},
        {"text": "d"},
        {"text": "e"},
    ]
    assert list(map(template.render, contexts)) == ["&lt;a", "&lt;a", "c", "d", "e"]


def test_holes_are_filled_afresh_and_as_text_however_deep_they_lie():
    inner = "{% kept but name=name %}{% csrf_token %}{{ name }}{% endkept %}"
    template = engines["django"].from_string("{% kept but name=who %}{{ once }}" + inner + "{% endkept %}")
    first = template.render({"once": 1, "who": "Ann", "csrf_token": "one"})
    second = template.render({"once": 2, "who": "<b>", "csrf_token": "two"})
    assert first == '1<input type="hidden" name="csrfmiddlewaretoken" value="one">Ann'
    assert second == '1<input type="hidden" name="csrfmiddlewaretoken" value="two">&lt;b&gt;'
