import mien


def test_a_clips_table_becomes_a_page(command, clip, tmp_path):
    mien.analyze_video(clip).save(tmp_path / "clip.csv")
    result = command("report", "clip.csv", "-o", "clip.html")
    assert (result.returncode, result.stderr) == (0, "")
    page = (tmp_path / "clip.html").read_text(encoding="utf-8")
    assert "<dt>Time seen</dt><dd>1.8 s</dd>" in page
    assert page.count("<img") == 1


def test_a_file_that_is_no_table_leaves_an_earlier_page_alone(command, tmp_path):
    (tmp_path / "notes.csv").write_text("a,b\n1,2\n")
    (tmp_path / "page.html").write_text("earlier")
    result = command("report", "notes.csv", "-o", "page.html")
    assert result.returncode == 1
    assert "notes.csv" in result.stderr
    assert (tmp_path / "page.html").read_text() == "earlier"
