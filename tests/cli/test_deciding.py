from PIL import Image

from tests.workbench.support import ANA, BEN, scan


def test_a_batch_is_queued_decided_and_exported(run, library, tmp_path):
    for index in (5, 6):
        scan(tmp_path, 0, index, name=f"{index}.png")
    (tmp_path / "torn.png").write_text("torn")
    rows = f'5.png,{ANA},"1,250.00"\n6.png,{ANA},7\ntorn.png,{ANA},9\n'
    (tmp_path / "m.csv").write_text(f"file,writer,Amount\n{rows}")
    run("verify", ANA, scan(tmp_path, 0, 7))
    run("batch", tmp_path / "m.csv", status=1)
    listed = run("queue", "--json")
    assert sorted(row["file"] for row in listed.json()) == ["5.png", "6.png"]
    assert "1 item with no result" in listed.err
    number = next(row["examination"] for row in listed.json() if row["file"] == "5.png")

    run("decide", number, "pay", "--examiner", "Cy")
    assert "already been paid by Cy" in run("decide", number, "return", status=1).err
    run("decide", number, "undo")
    run("decide", number, "return", "--reason", "Stopped")
    (torn,) = run("queue", "--unexamined", "--json").json()
    run("decide", torn["item"], "refer", "--item")
    run("decide", 1, "pay")
    first, *others = run("decisions", "--json", "--csv", tmp_path / "d.csv").json()
    wanted = {
        "examination": number,
        "decision": "return",
        "reason": "Stopped",
        "Amount": "1,250.00",
    }
    assert {key: first[key] for key in wanted} == wanted
    assert [(row["examination"], row["decision"]) for row in others] == [
        (None, "refer"),
        (1, "pay"),
    ]
    assert "Stopped" in run("decisions").out
    assert "6.png" in run("queue").out
    assert "0 items paid" in run("accept", "5", "--yes").out
    assert "could be" in run("accept", "1,000", status=1).err
    run("decide", 99, "pay", status=1)


def test_accounts_and_reasons_keep_what_is_not_changed(run, library):
    run("account", "12-34", ANA, BEN, "--above", "500", "--rule-above", "two")
    (account,) = run("account", "12-34", "--rule", "all", "--json").json()
    assert list(account.values()) == ["12-34", [ANA, BEN], "all", "500", "two"]
    assert "at least two" in run("account", "12-34", ANA, status=1).err
    run("account", "12-34", "--close")
    assert run("account", "--json").json() == []
    run("reasons", "return", "Stopped")
    assert [line for line in run("reasons").out.splitlines() if "return" in line] == [
        "return    Stopped"
    ]


def test_identify_and_compare_take_every_signature_and_go_on_past_a_bad_file(
    run, library, tmp_path
):
    ana, ben = (scan(tmp_path, seed, 8) for seed in (0, 1))
    pages = tmp_path / "contract.tif"
    with Image.open(ana) as first, Image.open(ben) as second:
        first.save(pages, save_all=True, append_images=[second])
    *found, bad = run("identify", pages, "absent.png", "--json", status=1).json()
    assert [(one["page"], one["match"]) for one in found] == [(1, ANA), (2, BEN)]
    assert (found[1]["candidates"][0]["writer"], bad["file"]) == (BEN, "absent.png")
    assert "no verdict" in run("identify", ana).out

    alike = run("compare", ana, pages, "absent.png", "--json", status=1).json()
    assert alike["groups"] == [[str(ana), f"{pages}, page 1"], [f"{pages}, page 2"]]
    assert alike["copies"] == alike["groups"][:1]
