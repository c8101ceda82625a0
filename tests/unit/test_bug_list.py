import write_bug_list


def test_bug_list_is_current():
    current = write_bug_list.bug_list(write_bug_list.shipped_entries())
    is_current = write_bug_list.PAGE.read_text("utf-8") == current
    assert is_current, "run tools/write_bug_list.py"
