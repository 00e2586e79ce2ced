import codecs
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kwlsp.base.text import Text, ascii_words, decode, normalize, offsets_of, whole_words, width

TEXTS = st.text("aé😀設\n\f\u2028 ", max_size=30)
UNITS = st.sampled_from(["utf-8", "utf-16", "utf-32"])


def test_columns_in_each_unit():
    text = Text("😀 Tensor")
    assert [(text.point(2).character(u), text.point(8).character(u)) for u in ("utf-8", "utf-16", "utf-32")] == [
        (5, 11),
        (3, 9),
        (2, 8),
    ]


@given(TEXTS, st.integers(1, 200), UNITS, st.data())
def test_positions_and_offsets_are_inverse(piece, times, units, data):
    string = piece + piece.replace("\n", "") * times
    offset, text = data.draw(st.integers(0, len(string))), Text(string)
    point = text.point(offset)
    assert point.line == string.count("\n", 0, offset)
    assert point.character(units) == width(string[:offset].rpartition("\n")[2], units)
    assert text.offset(point.line, point.character(units), units) == offset
    assert offsets_of(string.encode())(len(string[:offset].encode())) == offset


@given(TEXTS, st.data())
def test_a_position_does_not_depend_on_those_asked_before(string, data):
    offsets, text = data.draw(st.lists(st.integers(0, len(string)), max_size=12)), Text(string)
    assert [text.point(offset) for offset in offsets] == [Text(string).point(offset) for offset in offsets]


def test_ascii_words():
    assert ascii_words("a_b.C2(é x→y)") == ["a_b", "C2", "x", "y"]


def test_positions_past_the_end():
    text = Text("ab\ncd")
    assert (text.offset(0, 99), text.offset(1, 99), text.offset(7, 0)) == (2, 5, 5)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_as_people_save_it(encoding, end):
    assert normalize(decode(f"# Café “x”{end}b".encode(encoding)).string) == "# Café “x”\nb"


@pytest.mark.parametrize("encoding", ["utf-16-be", "utf-32-be"])
def test_a_big_endian_mark(encoding):
    assert decode("\ufeffCafé".encode(encoding)).string == "Café"


@pytest.mark.parametrize("data", ["José".encode() + b"\xc3", "設定です".encode() + b"\xe8", "Він".encode("cp1251")])
def test_invalid_utf8_is_marked_as_a_guess(data):
    assert not decode(data).is_unicode


def test_an_empty_file_is_text_and_logs_nothing(caplog):
    assert decode(b"") == ("", "utf-8", b"", True)
    assert caplog.records == []


@given(st.sampled_from([b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE]), st.binary(max_size=20))
def test_valid_unicode_encodes_to_the_same_bytes(bom, data):
    decoded = decode(bom + data)
    if decoded and decoded.is_unicode:
        assert decoded.encode(decoded.string) == bom + data


def test_the_decoder_is_imported_late():
    program = """
import sys, kwlsp.cli.check, kwlsp.base.text
print("bs4" in sys.modules)
kwlsp.base.text.decode(b"a")
print("bs4" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert (ran.stdout.split(), ran.stderr) == (["False", "True"], "")


def test_binary():
    assert decode(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR") is None


def test_whole_words():
    assert [span.start for span in whole_words("ab _ab ab2 a.ab 設ab定 ab", "ab")] == [0, 13, 17, 21]
