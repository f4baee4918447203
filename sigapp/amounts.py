"""Sums of money, as people type them."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from sigapp.errors import InputError

# Other letters could be a multiplier, as in "5 MIO" or "2 LAC", so they leave a sum unread.
_CODES = """AED ARS AUD BDT BGN BHD BRL CAD CHF CLP CNY COP CZK DKK EGP EUR GBP GHS HKD HUF IDR ILS
    INR IRR ISK JOD JPY KES KRW KWD LKR MAD MXN MYR NGN NOK NPR NZD OMR PEN PHP PKR PLN QAR RMB RON
    RUB SAR SEK SGD THB TND TRY TWD TZS UAH UGX USD VND XAF XOF ZAR"""
_SIGNS = r"[A-Z]{0,2}\$|[£¥৳฿₡-₿元円]|RS\.?|TK\.?|KR\.?|FR\.?|ZŁ|KČ|RM|RP\.?"
_CURRENCY = rf"(?:{'|'.join(_CODES.split())}|{_SIGNS})"
_SAME_CURRENCY = {"€": "EUR", "£": "GBP", "₹": "INR"}
_SUM = re.compile(
    rf"\**(?P<before>{_CURRENCY})? ?\**\+?(?P<figure>[\d.,][\d.,' ]*?)(?:[.,/][-–—=]+)?\** ?"
    rf"(?P<after>{_CURRENCY})?"
)
_LONGEST = 40


@dataclass(frozen=True)
class Amount:
    text: str = ""
    readings: tuple[Decimal, ...] = ()  # none if it is no sum, and two for such as "1,250"
    currency: str = ""

    @property
    def value(self) -> Decimal | None:
        """None unless there is just one way to read it."""
        return self.readings[0] if len(self.readings) == 1 else None

    @property
    def at_most(self) -> Decimal:
        return max(self.readings, default=Decimal("Infinity"))

    def is_comparable(self, other: Amount) -> bool:
        return "" in (self.currency, other.currency) or self.currency == other.currency


def read_amount(text: str) -> Amount:
    plain = unicodedata.normalize("NFKC", text[: _LONGEST + 1]).upper()
    plain = " ".join(plain.translate(str.maketrans("’٬٫", "''.")).split())
    if len(text) > _LONGEST or not (found := _SUM.fullmatch(plain)):
        return Amount(text)
    figure = re.sub(r"\d", lambda digit: str(int(digit[0])), found["figure"].strip())
    readings = {number for point in ".," if (number := _number(figure, point)) is not None}
    currency = (found["after"] or found["before"] or "").rstrip(".")
    return Amount(text, tuple(sorted(readings)), _SAME_CURRENCY.get(currency, currency))


def exact_amount(text: str) -> Amount:
    """For a limit, which must not be open to doubt."""
    amount = read_amount(text)
    if len(amount.readings) > 1:
        low, high = amount.readings
        raise InputError(f"'{text}' could be {low} or {high}: write it as {high} or {low:.2f}.")
    if not amount.readings:
        raise InputError(f"'{text}' is not an amount such as 1250, 1,250.00 or €1.250,00.")
    return amount


def _number(figure: str, point: str) -> Decimal | None:
    """With that decimal mark. Digits come in groups of three, or as in India's 1,25,000."""
    whole, _, fraction = figure.partition(point)
    grouped = r"\d*|[1-9]\d{0,2}([.,' ])(\d{3}\1)*\d{3}|[1-9]\d?([, ])(\d\d\3)+\d{3}"
    if not (re.fullmatch(grouped, whole) and re.fullmatch(r"\d*", fraction) and whole + fraction):
        return None
    return Decimal(f"{re.sub(r'\D', '', whole) or 0}.{fraction}")
