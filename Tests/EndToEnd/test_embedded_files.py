from pathlib import Path

from harness import BINARY, ROOT


def test_the_binary_holds_every_default_file_as_it_is_on_disk():
    binary = Path(BINARY).read_bytes()
    found = [*ROOT.glob("jobs/*"), *ROOT.glob("Sources/**/Files/**/*")]
    files = [path for path in found if path.is_file()]
    assert len(files) > 10
    assert [path for path in files if path.read_bytes() not in binary] == []
