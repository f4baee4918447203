from decimal import Decimal

import pytest

from sigapp import InputError
from sigapp.amounts import exact_amount, read_amount


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("1,250.00", "1250", ""),
        ("1.250,00", "1250", ""),
        ("1250", "1250", ""),
        ("12,5", "12.5", ""),
        (".50", "0.5", ""),
        ("0,250", "0.25", ""),
        ("1250.125", "1250.125", ""),
        ("1.250.000", "1250000", ""),
        ("1\u202f250,50\xa0€", "1250.5", "EUR"),
        ("eur 12,-", "12", "EUR"),
        ("CHF 1’250.–", "1250", "CHF"),
        ("Rs. 1,25,000/-", "125000", "RS"),
        ("$***1,250.00", "1250", "$"),
        ("US$ 7", "7", "US$"),
        ("￥１２５０", "1250", "¥"),
        ("١٬٢٥٠٫٥", "1250.5", ""),
    ],
)
def test_an_amount_is_read_as_people_type_it(text, value, currency):
    amount = read_amount(text)
    assert (amount.value, amount.currency) == (Decimal(value), currency)


@pytest.mark.parametrize("text", ["1,250", "£1.250"])
def test_three_digits_after_one_mark_can_be_read_two_ways(text):
    assert (read_amount(text).value, read_amount(text).at_most) == (None, 1250)
    with pytest.raises(InputError, match=r"could be 1\.250 or 1250"):
        exact_amount(text)


@pytest.mark.parametrize(
    "text", ["", ".", "-5", "(5)", "5k", "5 MIO", "1,2,3", "12 50", "1.2E+3", "nan", "9" * 99]
)
def test_anything_else_is_no_amount_and_may_be_any(text):
    assert read_amount(text).value is None
    assert read_amount(text).at_most > 10**30
