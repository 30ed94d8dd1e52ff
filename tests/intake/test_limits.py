import argparse
import io
import zipfile

import pytest

from dm_viz.intake import MAX_BYTES, Options, add_arguments, options_from, pack
from tests.intake.files import notes, reading, refusal, workbook


def test_a_large_file_is_refused():
    assert "20 MB" in str(refusal(bytes(MAX_BYTES + 1)))
    assert "2,000,000" in str(refusal("\n" * 2_000_001))


def test_a_workbook_is_measured_unpacked():
    out = io.BytesIO(workbook(One={"A1": 1}))
    with zipfile.ZipFile(out, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", bytes(MAX_BYTES))
    assert "20 MB" in str(refusal(out.getvalue()))


def test_a_cell_in_a_far_corner_is_refused_before_the_sheet_is_loaded():
    assert "16,384" in str(refusal(workbook(One={"A1": 1, "XFD1000": 2})))


def test_200_columns_are_the_most():
    def wide(count):
        return (",".join(["1.5"] * count) + "\n") * 3

    assert len(reading(wide(200)).data.columns) == 200
    assert "200" in str(refusal(wide(201)))


@pytest.mark.parametrize(
    ("kind", "line", "size"),
    [("table", "{}.5,1\n", 5000), ("baskets", "tea,i{}\n", 50_000), ("graph", "{0},{0}\n", 50_000)],
)
def test_a_long_file_is_offered_a_seeded_sample(kind, line, size):
    text = "".join(map(line.format, range(50_001)))
    problem = refusal(text, kind)
    assert "50,000" in str(problem)
    first, again = (reading(text, kind, **vars(Options().corrected(problem.fixes[0][1]))) for _ in range(2))
    assert len(first.data.names) == size
    assert pack(first.data) == pack(again.data) != pack(reading(text, kind, sample=1).data)
    assert "sample" in notes(first)


def test_the_command_line_takes_every_correction():
    parser = argparse.ArgumentParser()
    add_arguments(parser)
    words = "--layout table --encoding GBK --sheet S --separator ; --decimal , --skip 2 --header false --type a=b=label"
    words += " --target c --missing -999 --exact --undirected --sample 3"
    expected = Options(
        "table", "gb18030", "S", "semicolon", "comma", 2, False, {"a=b": "label"}, "c", ("?", "-999"), True, True, 3
    )
    assert options_from(parser.parse_args(words.split())) == expected
    assert options_from(parser.parse_args([])) == Options()
