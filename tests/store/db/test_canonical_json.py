from hypothesis import example, given
from hypothesis import strategies as st

from hazop_annotator.store.db.canonical_json import each_to_json, to_json


@given(st.lists(st.dictionaries(st.text(max_size=4), st.text(max_size=6), max_size=3), max_size=4))
@example([{"left": "}\n{\r,"}, {}, {"b": "},{", "a": "é"}])
def test_many_at_once_are_spelled_like_each_alone(flat):
    assert each_to_json(flat) == [to_json(each) for each in flat]
