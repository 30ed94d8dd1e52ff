"""A layout that a refusal offers is accepted when it is chosen."""

import pytest

from dm_viz.cli import main


@pytest.mark.parametrize(
    ("lesson", "text", "layout"),
    [
        ("apriori", "1.5,2.5\n1.5,3.5\n2.5,3.5\n", "attributes"),
        ("pagerank", "a,b,x,y\na,c,x,y\nd,e,z,w\n", "edges"),
    ],
)
def test_the_offered_layout_runs(lesson, text, layout, tmp_path, capsys):
    path = tmp_path / "data.csv"
    path.write_text(text)
    with pytest.raises(SystemExit):
        main(["run", lesson, "--data", str(path)])
    assert f"--layout={layout}" in capsys.readouterr().err
    main(["run", lesson, "--data", str(path), f"--layout={layout}"])
    assert capsys.readouterr().out
