"""Input past a limit is refused before it is read whole."""

import json
import resource

import pytest

GIBIBYTE = 1 << 30


def in_little_memory():
    resource.setrlimit(resource.RLIMIT_DATA, (64 << 20, 64 << 20))


@pytest.mark.parametrize(
    ("name", "command", "cause"),
    [
        ("a.conf", "check --config a.conf", "larger than 1,048,576 bytes"),
        ("a.csv", "members import a.csv", "longer than 262,144 bytes"),
    ],
)
def test_a_huge_file(pacer, name, command, cause):
    # The rest is a hole, which takes no room on the disk.
    with pacer.write(name, "a" * (2 << 20)).open("a") as file:
        file.truncate(GIBIBYTE)
    assert cause in pacer(*command.split(), status=2, preexec_fn=in_little_memory).stderr


def test_a_folder_of_large_files(bare):
    first = bare.write("own/0.exercises", "#" * (1 << 20))
    for number in range(1, 17):
        first.with_stem(str(number)).hardlink_to(first)
    assert "16,777,216 bytes" in bare("check", "--jobs", "own", status=2).stderr


def test_too_many_lines_or_placeholders(bare):
    bare.configure("[Email]\n" + "Brand=a\n" * 5000)
    bare.write("own/a.message", "[en]\nSubject: a\n\n" + "{a}" * 501)
    told = bare("check", "--jobs", "own", status=2).stderr
    assert "more than 5,000 lines" in told
    assert "more than 500 placeholders" in told


def test_a_huge_inbox_value_is_never_loaded(pacer):
    pacer.sql("INSERT INTO pacer_inbox_members (member, name) VALUES ('a', zeroblob(5000000))")
    pacer("tick")
    assert "over 4,194,304 bytes" in pacer.value("SELECT reason FROM pacer_view_inbox")


def test_a_message_with_very_many_values(pacer):
    pacer.write("own/wide.message", "[en]\nSubject: {0}\n\n{19999}")
    pacer.sql(
        "INSERT INTO pacer_inbox_messages (address, kind, data) VALUES (?, 'wide', ?)",
        "a@example.com",
        json.dumps(dict.fromkeys(range(20_000), 7)),
    )
    pacer("tick", "--jobs", "own")
    assert [message["state"] for message in pacer.json("outbox")] == ["sent"]
