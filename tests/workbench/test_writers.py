import pytest

from sigapp import InputError
from tests.workbench.support import ANA, BEN


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("王小明", "小明"),
        ("प्रिया शर्मा", "शर्मा"),
        ("مُحَمَّد علي", "محمد"),
        ("José Núñez", "nunez jose"),
        ("ΟΔΥΣΣΕΑΣ Straße", "οδυσσεας strasse"),
        ("100%_x", "%"),
        ("Robert'); DROP TABLE writers;--", "');"),
    ],
)
def test_a_name_in_any_script_is_kept_and_found(bench, name, typed):
    bench.writers.create(name)
    assert [writer.name for writer in bench.writers.search(typed)] == [name]


def test_one_name_is_one_writer_however_it_is_typed(bench):
    writer = bench.writers.create("Zo\u00eb Li")
    assert bench.writers.get("  zoe\u0308  LI ") == writer
    assert bench.writers.create("Zoe Li") != writer
    assert bench.writers.create("O'Neil") == bench.writers.get("O’Neil\u200e")
    with pytest.raises(InputError, match="already a writer"):
        bench.writers.rename(ANA, "ZO\u00cb LI")
    assert bench.writers.rename(ANA, ANA.upper()).name == ANA.upper()


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "x" * 201])
def test_an_unusable_name_is_refused(bench, name):
    with pytest.raises(InputError, match="name"):
        bench.writers.create(name)


def test_an_archived_writer_is_listed_only_on_request(bench):
    bench.writers.set_archived(ANA, True)
    assert [writer.name for writer in bench.writers.search()] == [BEN]
    assert [writer.archived for writer in bench.writers.search(archived=True)] == [True, False]
