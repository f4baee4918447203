from sigapp import Verdict
from sigapp.library.records import Settings
from tests.workbench.support import ANA, BEN, photocopy, scan


def test_a_case_from_its_first_scan_to_its_closing(run, library, tmp_path):
    will, codicil = scan(tmp_path, 0, 4, name="will.png"), scan(tmp_path, 0, 5, name="codicil.png")
    assert "no case '7'" in run("case", "7", will, status=1).err
    told = run("case", "7", will, "absent.png", "--new", "--title", "A will", status=1)
    assert ("Not examined" in told.out, "absent.png does not exist" in told.err) == (True, True)
    run("exhibit", "7", "will.png", "--label", "Q1", "--date", "2019-4", "--copy", "--from", "Vos")
    run("exhibit", "7", "Q2", codicil, "--new")
    assert "Copy, dated 2019-04, received from Vos" in run("case", "7", "--examine", ANA).out
    run(
        "references", ANA, "--describe", 1, "--describe", 2, "--date", "2018", "--kind", "collected"
    )
    assert "2 results stale" in run("case", "7").out
    shown = run("case", "7", "--examine-stale", "--status", "closed", "--json").json()
    results = [one for exhibit in shown["contents"] for one in exhibit["results"]]
    assert [(one["examination"], one["stale"]) for one in results] == [(3, None), (4, None)]
    (listed,) = run("cases", "will", "--json").json()
    assert list(listed.values())[:4] == ["7", "closed", 2, 4]
    assert list(listed)[:4] == ["case", "status", "exhibits", "examinations"]
    assert "closed" in run("verify", ANA, will, "--case", "7", status=1).err
    run("case", "7", "--hold")
    assert "legal hold" in run("case", "7", "--erase", "--yes", status=1).err
    run("case", "7", "--release")
    run("case", "7", "--erase", "--yes")
    assert run("cases", "--json").json() == run("history", "--json").json() == []
    run("check")


def test_slips_are_corrected_with_a_reason(run, library, tmp_path):
    run("verify", BEN, scan(tmp_path, 0, 4), "--case", "77", "--exhibit", "Q1")
    run("correct", 1, "--case", "7", status=2)
    assert "case 7, exhibit Q1" in run("correct", 1, "--case", "7", "--reason", "Typo").out
    run("correct", 1, "--writer", ANA, "--reason", "Wrong person")
    assert "reason" in run("case", "7", "--number", "8", status=1).err
    run("void", 2, "--reason", "Blurred")
    second, first = run("history", "--case", "7", "--json").json()
    assert (second["writer"], second["void"], first["writer"]) == (ANA, "Blurred", BEN)
    assert "Case changed from '77' to '7': Typo" in run("case", "7").out
    assert "not a date" in run("exhibit", "7", "Q1", "--date", "May", status=2).err


def test_the_first_exhibit_is_told_of_its_copy(run, library, tmp_path):
    file = scan(tmp_path, 0, 4)
    for scanned, label in ((file, "Q1"), (photocopy(file), "Q2")):
        run("verify", ANA, scanned, "--case", "7", "--exhibit", label)
    assert run("history", "--json").json()[1]["copied_in"] == [2]
    assert "found in examination 2 (case 7, exhibit Q2)" in run("case", "7").out


def test_what_a_command_has_printed_cannot_be_judged_blind(run, bench, tmp_path):
    bench.save_settings(Settings(blind=True))
    run("verify", ANA, scan(tmp_path, 0, 4))
    assert not bench.opinions.record(1, Verdict.GENUINE, blind=True).opinion.blind
