import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from sigapp.library.entries import Action
from sigapp.workbench import Workbench
from tests.gui.driver import Driver, rows_of, wait_until

ROWS = [("genuine.png", "120.00"), ("stranger.png", "9,000.00"), ("broken.png", "50")]


@pytest.fixture
def clerk(user, scans, tmp_path):
    with (tmp_path / "items.csv").open("w", newline="") as file:
        rows = [(scans / name, "Ada", amount, "<b>Leeds</b>") for name, amount in ROWS]
        csv.writer(file).writerows([("file", "writer", "amount", "branch"), *rows])
    user.press("Ctrl+4")
    user.drop(tmp_path / "items.csv")
    return user


def on_show(user):
    return user.workspace.queue.desk.amount.text()


def decisions(user):
    found = user.bench.queue.decided()[::-1]
    return [(one.amount.text, one.decision.action, one.decision.reason) for one in found]


def test_one_key_decides_an_item_and_the_rest_waits_after_a_restart(clerk, tmp_path):
    assert on_show(clerk) == "9,000.00"
    assert "branch: <b>Leeds</b>" in clerk.text()
    clerk.press("R")
    second = on_show(clerk)
    clerk.press("8")
    assert decisions(clerk) == [
        ("9,000.00", "return", "Signature differs"),
        (second, "refer", "Needs a better scan"),
    ]
    with Driver(clerk.bench.path) as later:
        later.press("Ctrl+4")
        assert "1 waiting  ·  1 returned  ·  1 referred" in later.text()
    clerk.settle()
    clerk.press("P")
    assert "The queue is clear" in clerk.text()
    with clerk.answering(tmp_path / "out.csv"):
        clerk.click("Export Decisions")
    assert (tmp_path / "out.csv").read_text().count("Leeds") == 3


def test_undo_brings_the_item_back(clerk):
    clerk.press("P")
    clerk.press("Ctrl+Z")
    assert (on_show(clerk), decisions(clerk)) == ("9,000.00", [])
    assert len(rows_of(clerk.workspace.queue.table)) == 3


def test_typing_in_a_field_decides_nothing(clerk):
    clerk.fill("Case", "prf 123")
    assert decisions(clerk) == []


def test_an_item_that_a_colleague_has_is_passed_over_or_refused(clerk):
    with Workbench(clerk.bench.path) as other:
        first, second, third = other.queue.waiting()
        assert other.queue.take([first.id, second.id]) == second.id
        clerk.press("R")
        assert on_show(clerk) == third.amount.text
        other.queue.decide(third, Action.REFER, examiner="Cy")
    clerk.press("P")
    assert "already been referred by Cy" in clerk.workspace.banner.text()
    assert "pay" not in [action for _, action, _ in decisions(clerk)]


def test_plain_items_are_accepted_together(clerk, monkeypatch):
    is_doubtful = "sigapp.workbench.entry._is_doubtful"
    monkeypatch.setattr(is_doubtful, lambda record: "genuine.png" not in record.item.file)
    clerk.click("Accept Together")
    clerk.fill("Limit", "10,000")
    wait_until(lambda: "could be 10.000 or 10000" in clerk.text())
    assert not clerk.button("Pay").isEnabled()
    clerk.fill("Limit", "10000")
    wait_until(lambda: "1 item can be paid" in clerk.text())
    clerk.click("Pay")
    assert [row[:2] for row in decisions(clerk)] == [("120.00", "pay")]


def test_the_reasons_can_be_edited(clerk):
    clerk.button("With a Reason (1–9)").menu().actions()[-1].trigger()
    clerk.settle()
    clerk.front.findChildren(QPlainTextEdit)[1].setPlainText("Stopped & void\n\n")
    clerk.click("Save")
    clerk.press("R")
    assert decisions(clerk) == [("9,000.00", "return", "Stopped & void")]


def test_an_account_is_set_up_and_its_rule_is_shown(user, scans, tmp_path):
    user.press("Ctrl+4")
    user.click("Accounts")
    user.click("New Account")
    user.fill("Account", "12-34")
    for place in range(2):
        user.front.writers.item(place).setCheckState(Qt.CheckState.Checked)
    user.fill("But above", "500")
    user.click("Save")
    assert "12-34 | any one, or any two above 500 | Ada, Bo" in user.text()
    user.click("Close")
    (tmp_path / "m.csv").write_text(f"file,account,amount\n{scans / 'genuine.png'},12-34,900")
    user.drop(tmp_path / "m.csv")
    assert "The rule is not met: 2 signers needed" in user.text()
