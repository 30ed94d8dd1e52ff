"""Small files made in memory, and data as plain values to compare."""

import io
import zipfile
from xml.sax.saxutils import escape

import pytest

from dm_viz.intake import Options, read
from dm_viz.intake.writing import texts
from dm_viz.text.words import InputError, Words

TRICKY = ["<img src=x onerror=alert(1)>", "</script>", "[a](b)", "$x$", "%{x}", "=1+1"]


def reading(content, *kinds, **options):
    """Every note is said in both languages on the way, so a missing word fails the test that reaches it."""
    content = content.encode() if isinstance(content, str) else content
    result = read(content, "data.csv", kinds or ["table"], Options(**options))
    assert all(note.say(Words(lang)) for note in result.notes for lang in ("en", "zh"))
    return result


def refusal(content, *kinds, **options):
    with pytest.raises(InputError) as caught:
        reading(content, *kinds, **options)
    assert caught.value.message.say(Words("zh"))
    return caught.value


def notes(result):
    return " ".join(note.say(Words("en")) for note in result.notes)


def columns(table):
    return {
        c.name: texts(c) if c.levels is not None else [None if x != x else x for x in c.values] for c in table.columns
    }


def baskets(data):
    return [{data.items[at] for at in basket} for basket in data.baskets]


def links(graph):
    return {(graph.names[source], graph.names[target]) for source, target in graph.links}


def workbook(merged=(), **sheets):
    """Each sheet is a dict of cells by reference, such as {"B2": 1.5}."""

    def cell(at, value):
        inside = f"<is><t>{escape(value)}</t></is>" if isinstance(value, str) else f"<v>{value}</v>"
        kind = "inlineStr" if isinstance(value, str) else "n"
        return f'<row r="{at.lstrip("ABCDEFX")}"><c r="{at}" t="{kind}">{inside}</c></row>'

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(f'<sheet name="{name}" sheetId="{i}" r:id="s{i}"/>' for i, name in enumerate(sheets, 1))
    related = "".join(
        f'<Relationship Id="s{i}" Type="{kinds}/worksheet" Target="worksheets/{i}.xml"/>'
        for i, _ in enumerate(sheets, 1)
    )
    ranges = "<mergeCells>" + "".join(f'<mergeCell ref="{cells}"/>' for cells in merged) + "</mergeCells>"
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        root = f'<Relationship Id="w" Type="{kinds}/officeDocument" Target="xl/workbook.xml"/>'
        archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        archive.writestr("xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets>{listed}</sheets></workbook>')
        archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{related}</Relationships>")
        for i, cells in enumerate(sheets.values(), 1):
            rows = "".join(cell(at, value) for at, value in cells.items())
            archive.writestr(f"xl/worksheets/{i}.xml", f"<worksheet><sheetData>{rows}</sheetData>{ranges}</worksheet>")
    return out.getvalue()


def written(data):
    """Any data on one line. A slash ends a row, a basket or a node, and a colon follows its name."""
    if data.kind == "baskets":
        return " / ".join(",".join(data.items[at] for at in basket) for basket in data.baskets)
    if data.kind == "graph":
        rows = [[data.names[b] for a, b in sorted(data.links.tolist()) if a == at] for at in range(len(data.names))]
    elif data.kind == "distances":
        rows = [[f"{value:g}" for value in row[:at]] for at, row in enumerate(data.matrix)]
    else:
        rows = list(zip(*(texts(column) for column in data.columns if not column.is_label), strict=True))
        if not any(column.is_label for column in data.columns):
            return " / ".join(map(",".join, rows))
    return " / ".join(f"{name}: {','.join(row)}" if row else name for name, row in zip(data.names, rows, strict=False))
