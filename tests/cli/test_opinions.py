from tests.workbench.support import ANA, scan


def test_a_case_goes_from_opinion_through_review_to_its_report(run, library, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("verify", ANA, scan(tmp_path, 0, 4), "--case", "7")
    shown = run("settings", "--review", "--laboratory", "Vos & Berg", "--examiner", "Vos").out
    assert "highly-probable" in shown
    run("opinion", 1, "likely", status=2)
    run("opinion", 1, "probable", "Fluent.")
    assert "draft" in run("report", "--case", "7", "report.pdf").out
    run("opinion", 1, "genuine", "--examiner", "Berg")
    assert "agreed" in run("review", 1, "agree", "--examiner", "Berg").out
    assert "report 1" in run("report", "--case", "7", "report.pdf").out
    run("report", "--case", "7", "--issued", 1, "copy.pdf")
    assert (tmp_path / "copy.pdf").read_bytes() == (tmp_path / "report.pdf").read_bytes()
    run("report", "--case", "7", 1, "report.pdf", status=2)
    run("report", "--case", "8", "report.pdf", status=1)
    run("chart", 1, "chart.pdf")
    assert "reference 5" in run("confirm", 1).out
