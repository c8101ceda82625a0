"""The folder of compiled code."""

import os
import sys

from opconform.targets.compiled import compiled_folder, trim
from opconform.targets.spec import parse_target


def test_the_oldest_files_go_first(tmp_path):
    for age in range(5):
        (tmp_path / str(age)).write_bytes(os.urandom(1 << 16))
        os.utime(tmp_path / str(age), (0, 1000 - age))
    trim(tmp_path, 5 << 15)
    assert sorted(file.name for file in tmp_path.iterdir()) == ["0", "1"]


def test_a_missing_folder_is_left_missing(tmp_path):
    trim(tmp_path / "none", 0)
    assert not list(tmp_path.iterdir())


def test_a_users_own_python_gets_none():
    assert compiled_folder(parse_target(f"jax@{sys.executable}")) is None
