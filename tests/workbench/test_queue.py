import csv
import json
from dataclasses import replace

import pytest
from PIL import Image

from sigapp import InputError
from sigapp.demo.pages import letter
from sigapp.demo.synthetic import SyntheticWriter
from sigapp.library.accounts import Rule
from sigapp.library.entries import Action
from sigapp.report.workbook import read_workbook
from sigapp.verdict.scale import Verdict
from sigapp.workbench import Workbench, examinations, read_manifest
from sigapp.workbench.queue import AlreadyDecided
from tests.workbench.support import ANA, BEN, scan


@pytest.fixture(autouse=True)
def clear_verdicts(monkeypatch):
    """These tests are about the queue: a file's name says what the machine makes of it."""
    finding_of = examinations._finding_of

    def plain(result):
        name, finding = result.signature.name, finding_of(result)
        verdict, ratio = Verdict.GENUINE, 2
        if "forged" in name or "unsure" in name:
            verdict, ratio = (Verdict.FORGED, -2) if "forged" in name else (Verdict.INCONCLUSIVE, 0)
        return replace(finding, verdict=verdict, log10_lr=ratio, flags=finding.flags & {"copy"})

    monkeypatch.setattr(examinations, "_finding_of", plain)


@pytest.fixture
def run(bench, tmp_path):
    def run(*rows, header="file,writer,Amount", **options):
        for index, (name, *_) in enumerate(rows):
            if not (tmp_path / name).exists():
                scan(tmp_path, 0, 10 + index, name=name)
        with (tmp_path / "items.csv").open("w", newline="") as file:
            csv.writer(file).writerows([header.split(","), *rows])
        return list(bench.batch(read_manifest(tmp_path / "items.csv"), queue=True, **options))

    return run


def labels(entries):
    return [entry.slip.label for entry in entries]


def test_doubtful_items_with_large_amounts_come_first(bench, run):
    rows = {"a.png": "9000", "forged.png": "20", "unsure.png": "1.250,00", "forged2.png": "1250"}
    run(*((name, ANA, amount) for name, amount in rows.items()))
    assert labels(bench.queue.waiting()) == ["forged2.png", "unsure.png", "forged.png", "a.png"]


def test_a_decided_item_stays_decided_whatever_is_run_again(bench, run, library):
    rows = ("a.png", ANA, "5"), ("b.png", ANA, "6")
    first, _ = run(*rows)
    bench.queue.decide_examination(first.examination.id, Action.PAY, "Known", "Cy")
    run(*rows)
    bench.references.set_aside(ANA, 1)
    run(*rows)
    _, newest = run(*rows, resume=False)
    with Workbench(library) as restarted:
        (waiting,), (paid,) = restarted.queue.waiting(), restarted.queue.decided()
        assert restarted.check().problems == ()
    assert (waiting.examination.id, waiting.repeats) == (newest.examination.id, None)
    assert (paid.slip.label, paid.decision.examiner, paid.decision.reason) == (
        "a.png",
        "Cy",
        "Known",
    )


def test_a_paid_item_that_returns_with_another_amount_is_a_repeat(bench, run):
    run(("a.png", ANA, "5"))
    (paid,) = bench.queue.accept("100", [entry.id for entry in bench.queue.waiting()])
    run(("a.png", ANA, "50"))
    assert [entry.repeats for entry in bench.queue.waiting()] == [paid.id]
    assert bench.queue.acceptable("100") == []


def test_tomorrows_cheque_may_have_the_name_of_todays(bench, run, tmp_path):
    run(("a.png", ANA, "5"))
    scan(tmp_path, 0, 20, name="a.png")
    run(("a.png", ANA, "5"))
    assert len(bench.queue.waiting()) == 2


def test_undoing_is_a_new_record_and_the_item_waits_again(bench, run):
    run(("a.png", ANA, "5"))
    returned = bench.queue.decide(bench.queue.waiting()[0], Action.RETURN)
    bench.queue.undo([returned], examiner="Cy")
    (entry,) = bench.queue.waiting()
    assert [one.action for one in entry.history] == [Action.RETURN, None]
    assert (bench.queue.decided(), bench.queue.acceptable("100")) == ([], [])


def test_two_people_never_have_or_decide_the_same_item(bench, run, library):
    run(("a.png", ANA, "5"), ("b.png", ANA, "4"))
    first, second = bench.queue.waiting()
    with Workbench(library) as other:
        assert bench.queue.take([first.id, second.id]) == first.id
        assert other.queue.take([first.id, second.id]) == second.id
        assert labels(other.queue.acceptable("9")) == ["b.png"]
        bench.queue.decide(first, Action.PAY, examiner="Cy")
        with pytest.raises(AlreadyDecided, match="already been paid by Cy"):
            other.queue.decide(first, Action.RETURN, examiner="Cy")
        with pytest.raises(AlreadyDecided):
            other.queue.decide_examination(first.examination.id, Action.RETURN, examiner="Di")
        referred = other.queue.decide(second, Action.REFER, examiner="Di")
    assert bench.queue.take([second.id]) == second.id
    assert bench.queue.decide(referred, Action.PAY, examiner="Cy").decision.action == Action.PAY


def test_only_plain_items_under_the_limit_are_accepted_together(bench, run, tmp_path):
    amounts = ["€1.250,00", "1,250", "", "2000", "$5", "12", "12"]
    rows = [(f"{n}.png", ANA, amount) for n, amount in enumerate(amounts)]
    scan(tmp_path, 0, 0, name="6.png")  # a copy of a reference
    results = run(*rows, ("unsure.png", ANA, "1"), ("0.png", ANA, "3"))
    bench.opinions.record(results[5].examination.id, Verdict.FORGED)
    with pytest.raises(InputError, match=r"in \$ and EUR"):
        bench.queue.acceptable("2000")
    every = [entry.id for entry in bench.queue.waiting()]
    (paid,) = bench.queue.accept("EUR 2000", every)
    assert (paid.amount.text, paid.decision.in_bulk) == ("€1.250,00", True)
    bench.references.set_aside(ANA, 2)
    assert bench.queue.acceptable("$2000") == []


def test_neither_of_two_copies_is_accepted_whichever_came_first(bench, run, tmp_path):
    with Image.open(scan(tmp_path, 0, 20, name="a.png")) as image:
        image.save(tmp_path / "b.tif")
    run(("a.png", ANA, "5"), ("b.tif", ANA, "5"))
    assert bench.queue.acceptable("100") == []


def test_an_unreadable_item_waits_until_it_has_a_result_or_a_decision(bench, run, tmp_path):
    for name in ("a.png", "b.png"):
        (tmp_path / name).write_text("torn")
    rows = ("a.png", ANA, "5"), ("b.png", ANA, "4"), ("c.png", "Nobody", "3")
    assert [result.queued for result in run(*rows)] == [True, True, False]
    assert "damaged" in bench.queue.decide(bench.queue.waiting()[0], Action.REFER).problem
    scan(tmp_path, 0, 20, name="b.png")
    run(*rows)
    assert [(one.slip.label, one.problem) for one in bench.queue.waiting()] == [("b.png", "")]


def test_an_item_shows_what_was_examined_by_hand_since(bench, run, tmp_path):
    run(("a.png", ANA, "5"))
    (seen,) = bench.queue.waiting()
    again = bench.examinations.examine(ANA, tmp_path / "a.png").record
    assert bench.queue.waiting()[0].examination.id == again.id
    with pytest.raises(AlreadyDecided, match="has changed"):
        bench.queue.decide(seen, Action.PAY)
    assert bench.queue.decide_examination(again.id, Action.PAY).id == seen.id


def test_decisions_export_with_the_manifests_columns(bench, run, tmp_path):
    run(("a.png", ANA, "1,250.00", "rent"), header="file,writer,Amount,reason")
    bench.queue.decide(bench.queue.waiting()[0], Action.RETURN, "=Differs", "Cy")
    for name in ("d.csv", "d.json", "d.xlsx") * 2:  # an earlier export may be replaced
        assert bench.queue.export(tmp_path / name) == 1
    (row,) = json.loads((tmp_path / "d.json").read_text())
    wanted = {"decision": "return", "reason": "=Differs", "decided_by": "Cy"}
    wanted |= {"Amount": "1,250.00", "input_reason": "rent"}
    (sheet,) = read_workbook((tmp_path / "d.xlsx").read_bytes(), "d").values()
    for found in (row, dict(zip(*sheet, strict=True))):
        assert {key: found[key] for key in wanted} == wanted
    with pytest.raises(InputError, match="not an earlier table of decisions"):
        bench.queue.export(tmp_path / "items.csv")


def signed(tmp_path, name, *hands):
    pairs = [SyntheticWriter(seed).genuine(index) for seed, index in hands]
    letter(pairs)[0].crop((0, 1500, 2480, 2400)).save(tmp_path / name, compress_level=1)
    return name


def test_an_accounts_rule_counts_each_signatory_once(bench, run, tmp_path):
    bench.accounts.save("12-34", [ANA, BEN], Rule.ONE, "1,000.00", Rule.TWO)
    rows = [
        (signed(tmp_path, "both.png", (1, 5), (0, 5)), "12-34", "5000"),
        (signed(tmp_path, "twice.png", (0, 6), (0, 7)), "12-34", "5000"),
        ("small.png", "12-34", "1000"),
        ("unclear.png", "12-34", "1,250"),
        ("unsure.png", "12-34", "5"),
    ]
    results = run(*rows, header="file,Account No,amount")
    assert [result.examination.writer for result in results[:4]] == [BEN, ANA, ANA, ANA]
    outcomes = ["met", "met", "not met", "not met", "met", "uncertain", "uncertain"]
    assert [result.row()["rule"] for result in results] == outcomes
    assert len(bench.queue.waiting()) == 5
    assert labels(bench.queue.acceptable("9000")) == ["both.png", "small.png"]


def test_erasing_a_signatory_takes_their_items_and_eases_no_rule(bench, run, tmp_path, library):
    bench.accounts.save("Okoro Ltd", [ANA, BEN], Rule.ALL)
    row = signed(tmp_path, "both.png", (1, 5), (0, 5)), "Okoro Ltd", "Benjamin's rent"
    run(row, header="file,account,note")
    bench.queue.decide(bench.queue.waiting()[0], Action.PAY, "Benjamin rang")
    bench.writers.erase(BEN)
    assert b"Benjamin" not in library.read_bytes()
    (result,) = run(("a.png", "Okoro Ltd"), header="file,account")
    assert result.rule.compliance == "not met"
    bench.writers.erase(ANA)
    assert (bench.check().problems, b"Okoro" in library.read_bytes()) == ((), False)


def test_decisions_travel_with_their_writer(bench, run, tmp_path):
    run(("a.png", ANA, "5"))
    bench.queue.decide(bench.queue.waiting()[0], Action.PAY)
    bench.writers.export(ANA, tmp_path / "ana.sigapp")
    with Workbench(tmp_path / "other.sigapp") as other:
        other.writers.import_(tmp_path / "ana.sigapp")
        assert (labels(other.queue.decided()), other.check().problems) == (["a.png"], ())
