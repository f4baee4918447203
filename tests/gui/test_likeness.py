from PIL import Image


def test_a_search_leads_to_an_examination_with_one_click(user, scans):
    user.press("Ctrl+2")
    user.drop(scans / "stranger.png")
    user.press("Ctrl+I")
    assert "It is meant to be the signature of Bo" in user.text()
    assert user.bench.examinations.history() == []
    user.click("Examine against Bo")
    (record,) = user.bench.examinations.history()
    assert (record.writer, user.session.writer_name) == ("Bo", "Bo")
    assert "suggested by a search" in user.text()


def test_a_cases_exhibits_are_compared_overlaid_and_put_into_its_report(user, scans, tmp_path):
    with Image.open(scans / "genuine.png") as image:
        image.convert("L").save(tmp_path / "pasted.jpg", quality=80)
    papers = [scans / "genuine.png", scans / "stranger.png", tmp_path / "pasted.jpg"]
    user.bench.cases.add_documents("C1", papers)
    user.press("Ctrl+0")
    user.click("Compare Exhibits")
    assert "3 signatures, 1 group, 1 pair of copies" in user.text()
    assert "Orange: genuine.png. Blue: pasted.jpg." in user.text()
    user.front.matrix.setFocus()
    user.press("Right")
    assert "Blue: stranger.png." in user.text()
    user.click("Put this comparison into the case's report")
    assert user.bench.comparisons.is_kept("C1")


def test_scans_are_compared_outside_any_case(user, scans):
    user.press("Ctrl+4")
    with user.answering(scans / "genuine.png"):
        user.click("Compare")
    assert "1 signature, 0 groups" in user.text()
