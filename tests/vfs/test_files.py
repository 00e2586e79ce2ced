from kwlsp.vfs import disk
from kwlsp.vfs.files import Files


def test_a_file_in_use_stays_parsed_while_another_thread_fills_the_cache(make, monkeypatch):
    monkeypatch.setattr(disk, "_TICK_NS", 0)  # else a file this young has no fingerprint that holds
    monkeypatch.setattr("kwlsp.vfs.files._CACHED_CHARACTERS", 0)
    fixture = make("".join(f"--- {n}.md\n" for n in range(10)) + "--- used.md\nold\n")
    files = Files([fixture.root])
    other_thread = files.snapshot()
    parsed = []
    for _ in range(5):
        files.require(fixture.path("used.md")).parsed(parsed.append)
        for n in range(10):
            other_thread.require(fixture.path(f"{n}.md"))
    assert len(parsed) == 2  # Leaving the shared cache drops the first result.

    fixture.write("used.md", "newer\n")
    files.new_revision()
    assert files.require(fixture.path("used.md")).string == "newer\n"
