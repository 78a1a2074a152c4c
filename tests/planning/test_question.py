import pytest

import tablegen


@pytest.mark.parametrize("options", [{}, {"stopping": True}, {"paired": True}, {"rule": "fisher"}])
def test_a_margin_is_offered_only_where_it_is_taken(options):
    with pytest.raises(ValueError, match="rates are equal") as refusal:
        tablegen.plan(0.5, 0.5, **options)
    assert ("margin" in str(refusal.value)) == (not options)
