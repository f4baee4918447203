"""Checks fax-coded data (ITU-T T.4 and T.6), whose decoders fill in what is damaged in silence."""

from enum import IntEnum

import numpy as np

from sigapp.arrays import Ints, Pixels, kernel

# The codes for runs of 0 to 63 and then 64, 128 … 2560, in hexadecimal behind a leading 1 bit.
_WHITE = """
    135 47 17 18 1b 1c 1e 1f 33 34 27 28 48 43 74 75 6a 6b a7 8c 88 97 83 84 a8 ab 93 a4 98 102 103
    11a 11b 112 113 114 115 116 117 128 129 12a 12b 12c 12d 104 105 10a 10b 152 153 154 155 124 125
    158 159 15a 15b 14a 14b 132 133 134 3b 32 57 b7 136 137 164 165 168 167 2cc 2cd 2d2 2d3 2d4 2d5
    2d6 2d7 2d8 2d9 2da 2db 298 299 29a 58 29b 808 80c 80d 1012 1013 1014 1015 1016 1017 101c 101d
    101e 101f
"""
_BLACK = """
    437 a 7 6 b 13 12 23 45 44 84 85 87 104 107 218 417 418 408 867 868 86c 837 828 817 818 10ca
    10cb 10cc 10cd 1068 1069 106a 106b 10d2 10d3 10d4 10d5 10d6 10d7 106c 106d 10da 10db 1054 1055
    1056 1057 1064 1065 1052 1053 1024 1037 1038 1027 1028 1058 1059 102b 102c 105a 1066 1067 40f
    10c8 10c9 105b 1033 1034 1035 206c 206d 204a 204b 204c 204d 2072 2073 2074 2075 2076 2077 2052
    2053 2054 2055 205a 205b 2064 2065 808 80c 80d 1012 1013 1014 1015 1016 1017 101c 101d 101e 101f
"""
_RUNS = (*range(64), *range(64, 2561, 64))
_PASS, _HORIZONTAL = 4, 5  # the other modes are the distance from the edge in the row above
_MODES = {"3": 0, "b": 1, "43": 2, "83": 3, "a": -1, "42": -2, "82": -3, "11": 4, "9": 5}
_LONGEST = 13  # bits in a code
_SURPLUS = 16  # rows that a scanner may code beyond the height that it states
_NOISE = 0.01  # of the rows: a telephone line spoils a few, and Group 3 recovers after each


class Coding(IntEnum):
    GROUP_4 = -1
    GROUP_3 = 0
    GROUP_3_MIXED = 1  # each row says whether it is coded against the one above


def _table(codes: dict[str, int]) -> Ints:
    """The length and the meaning of the code with which any 13 bits begin; length 0 for none."""
    table = np.zeros((1 << _LONGEST, 2), np.int64)
    for text, meaning in codes.items():
        length = int(text, 16).bit_length() - 1
        first = (int(text, 16) - (1 << length)) << (_LONGEST - length)
        table[first : first + (1 << (_LONGEST - length))] = length, meaning
    return table


_TABLES = np.stack(
    [_table(dict(zip(codes.split(), _RUNS, strict=True))) for codes in (_WHITE, _BLACK)]
    + [_table(_MODES)]
)


def is_whole(data: bytes, width: int, height: int, coding: Coding, *, aligned: bool) -> bool:
    """Whether the data holds that many rows. `aligned` rows each begin on a byte."""
    padded = np.frombuffer(data + bytes(4), np.uint8)
    most = height + _SURPLUS * (coding == Coding.GROUP_4)
    sound, end = _count_rows(padded, width, most, int(coding), aligned, _TABLES)
    if coding != Coding.GROUP_4:
        return sound >= (1 - _NOISE) * height
    # Damage can also read as many short rows, and then leaves data over.
    is_finished = _peek(padded, end) >> 2 == 0 or len(data) - end // 8 <= 4
    return sound >= height and is_finished


@kernel
def _peek(data: Pixels, at: int) -> int:
    byte = min(at >> 3, len(data) - 3)
    three = np.int64(data[byte]) << 16 | np.int64(data[byte + 1]) << 8 | np.int64(data[byte + 2])
    return three >> (24 - _LONGEST - (at & 7)) & (1 << _LONGEST) - 1  # type: ignore[return-value]


@kernel
def _count_rows(
    data: Pixels, width: int, height: int, coding: int, aligned: bool, tables: Ints
) -> tuple[int, int]:
    """How many rows decode to the right width, and the bit at which the last one ends."""
    above, edges = np.full(width + 8, width), np.full(width + 8, width)
    at, sound, last = 0, 0, 8 * (len(data) - 4)
    for _ in range(height):
        if aligned and (coding < 0 or _peek(data, at) >> 1 != 0 or _peek(data, at + 7 & ~7) >> 2):
            at = at + 7 & ~7
        against_above = coding < 0
        if coding >= 0 and _peek(data, at) >> 2 == 0:  # the mark between rows: 11 zeros and a one
            while at < last and _peek(data, at) >> 12 == 0:
                at += 1
            at += 1
        if coding > 0:
            against_above = _peek(data, at) >> 12 == 0
            at += 1
        start = at
        at, count = _read_row(data, at, width, against_above, above, edges, tables)
        if count >= 0 and at <= last:
            edges[count : count + 4] = width
            above, edges, sound = edges, above, sound + 1
        elif coding < 0 or at >= last:
            return sound, start
        else:
            while at < last and _peek(data, at) >> 2 != 0:
                at += 1
    return sound, at


@kernel
def _read_row(
    data: Pixels, at: int, width: int, against_above: bool, above: Ints, edges: Ints, tables: Ints
) -> tuple[int, int]:
    """Fill `edges` with where the colour changes. Returns the next bit and their count, or -1."""
    x, count, guide = -1, 0, 0
    while x < width:
        mode, runs = _HORIZONTAL, 1
        if against_above:
            length, mode = tables[2, _peek(data, at)]
            if length == 0:
                return at, -1
            at, runs = at + length, 2
        if mode == _HORIZONTAL:
            for _ in range(runs):
                x, run = max(x, 0), 64
                while run >= 64:
                    length, run = tables[count & 1, _peek(data, at)]
                    if length == 0:
                        return at, -1
                    at, x = at + length, x + run
                edges[count], count = x, count + 1
        else:
            while guide > 0 and above[guide - 1] > x:
                guide -= 1
            while above[guide] <= x or (guide ^ count) & 1:
                guide += 1
            if mode == _PASS:
                x = above[guide + 1]
            elif above[guide] + mode < max(x, 0):
                return at, -1
            else:
                x = above[guide] + mode
                edges[count], count = x, count + 1
        if x > width or count > width + 2:
            return at, -1
    return at, count
