"""The accounts, and who must sign for each."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QListWidget, QListWidgetItem, QWidget

from sigapp.errors import InputError
from sigapp.gui.jobs import Job
from sigapp.gui.widgets import basic
from sigapp.gui.widgets.basic import button, column, form, holder, row
from sigapp.gui.widgets.dialog import Dialog
from sigapp.gui.widgets.table import Table
from sigapp.library.accounts import Account, Rule
from sigapp.library.records import WriterRecord
from sigapp.workbench import Workbench

_MOST_LISTED = 200


class AccountsDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench) -> None:
        self._bench = bench
        self._accounts: list[Account] = []
        self.table = Table("Accounts", {"Account": 150, "Must sign": 240, "Signatories": 200})
        self._change = button("Change…", self._edit)
        self._close = button("Close Account", self._close_account)
        new = button("New Account…", lambda: self._open(None), "add")
        tools = row(new, self._change, self._close, None)
        super().__init__(parent, "Accounts", self.table, tools, width=720, height=420)
        self.table.activated.connect(self._edit)
        self.table.selectionModel().currentRowChanged.connect(self._update)
        self._load()

    def _load(self) -> None:
        def show(accounts: list[Account]) -> None:
            self._accounts = accounts
            self.table.clear()
            for account in accounts:
                self.table.add([account.name, account.wording, ", ".join(account.signatories)])
            self._update()

        self.job.start(lambda _: self._bench.accounts.all(), show)

    def _current(self) -> Account | None:
        place = self.table.currentIndex().row()
        return self._accounts[place] if 0 <= place < len(self._accounts) else None

    def _edit(self) -> None:
        self._open(self._current())

    def _open(self, account: Account | None) -> None:
        dialog = MandateDialog(self, self._bench, account)
        dialog.accepted.connect(self._load)
        dialog.open()

    def _close_account(self) -> None:
        if account := self._current():
            question = f"Close '{account.name}'? Its items and their decisions stay."
            dialog = Dialog(self, "Close Account", basic.label(question, wrap=True))
            close = self._bench.accounts.close
            dialog.offer(
                "Close It",
                lambda: dialog.run(lambda _: close(account.name), lambda _: self._load()),
            )
            dialog.open()

    def _update(self) -> None:
        for control in (self._change, self._close):
            control.setEnabled(self._current() is not None)


class MandateDialog(Dialog):
    def __init__(self, parent: QWidget, bench: Workbench, account: Account | None) -> None:
        self._bench, self._is_new = bench, account is None
        account = account or Account("", ())
        self._chosen = dict.fromkeys(account.signatories)
        self.name = QLineEdit(account.name, readOnly=not self._is_new)
        self.search = basic.search_field("Find a writer", self._find)
        self.writers = basic.named(QListWidget(), "Signatories")
        self.rule, self.rule_above = QComboBox(), QComboBox()
        for box, rule in ((self.rule, account.rule), (self.rule_above, account.rule_above)):
            box.addItems([one.wording.capitalize() for one in Rule])
            box.setCurrentIndex(list(Rule).index(rule or Rule.TWO))
        self.above = QLineEdit(account.above, placeholderText="Empty for one rule at any amount")
        fields = form(
            ("&Account", self.name),
            ("&Signatories", holder(column(self.search, self.writers))),
            ("&Must sign", self.rule),
            ("But a&bove", self.above),
            ("&Then must sign", self.rule_above),
        )
        super().__init__(parent, "Account", fields, width=480, height=460)
        self._finding = Job(self)
        self.writers.itemChanged.connect(self._ticked)
        self.above.textChanged.connect(lambda text: self.rule_above.setEnabled(bool(text.strip())))
        self.rule_above.setEnabled(bool(account.above))
        self.offer("Save", self._save)
        self._find()

    def _find(self) -> None:
        def show(found: list[WriterRecord]) -> None:
            self.writers.clear()
            for name in self._chosen | dict.fromkeys(one.name for one in found[:_MOST_LISTED]):
                item = QListWidgetItem(name)
                ticked = name in self._chosen
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)
                self.writers.addItem(item)

        text = self.search.text()
        self._finding.start(lambda _: self._bench.writers.search(text), show)

    def _ticked(self, item: QListWidgetItem) -> None:
        self._chosen.pop(item.text(), None)
        if item.checkState() == Qt.CheckState.Checked:
            self._chosen[item.text()] = None

    def _save(self) -> None:
        name, above, chosen = self.name.text(), self.above.text().strip(), list(self._chosen)
        rule, rule_above = (list(Rule)[box.currentIndex()] for box in (self.rule, self.rule_above))

        def save(_: object) -> None:
            if self._is_new and self._bench.accounts.find(name):
                raise InputError(f"There is already an account '{name}'.")
            self._bench.accounts.save(name, chosen, rule, above, rule_above if above else None)

        self.run(save, lambda _: None)
