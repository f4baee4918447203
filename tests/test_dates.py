from datetime import date, datetime

import pytest

from sigapp import InputError
from sigapp.dates import parse_date


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        *((" 2019 ", "2019"), ("2019-4", "2019-04"), ("2019-04-30", "2019-04-30"), ("", None)),
        *(("٢٠١٩", "2019"), (date(2019, 4, 3), "2019-04-03"), (datetime(2019, 4, 3), "2019-04-03")),
    ],
)
def test_a_year_a_month_or_a_day_will_do(given, kept):
    assert parse_date(given) == kept


@pytest.mark.parametrize("text", ["19", "0000", "2019-13", "2019-02-30", "04/05/2019", "2019-"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="not a date"):
        parse_date(text)
