import json

import ezdxf

from tests.support import musterdeck_here


def musterdeck(*arguments):
    result = musterdeck_here(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout + result.stderr


def test_an_imported_plan_evacuates_the_people_of_its_start_areas(tmp_path):
    document = ezdxf.new(units=6)
    for layer, west, east in (("walkablearea", 0, 12), ("distributions", 1, 5), ("exits", 11.5, 12.5)):
        corners = [(west, 0), (east, 0), (east, 3), (west, 3)]
        document.modelspace().add_lwpolyline(corners, close=True, dxfattribs={"layer": f"jps-{layer}"})
    document.saveas(tmp_path / "hall.dxf")
    musterdeck("ship", "import", tmp_path / "hall.dxf", "--out", tmp_path / "new" / "hall.toml")
    musterdeck("simulate", tmp_path / "new" / "hall-scenario.toml", "--out", tmp_path / "results")
    summary = json.loads((tmp_path / "results" / "summary.json").read_text())
    assert summary["exits"] == {"exit-1": 10}  # one to each of the 4 x 2.5 m that are clear of the walls
    assert len(list((tmp_path / "new").glob("*.png"))) == 1


def test_a_plan_with_no_exits_imports_with_a_warning_and_keeps_an_edited_ship(tmp_path):
    (tmp_path / "hall.wkt").write_text("POLYGON ((0 0, 9 0, 9 8, 0 8, 0 0))")
    (tmp_path / "hall.toml").write_text("# edited")
    assert "Warning: the plan has no exits" in musterdeck(
        "ship", "import", tmp_path / "hall.wkt", "--out", tmp_path / "hall.toml"
    )
    assert (tmp_path / "hall.earlier-1.toml").read_text() == "# edited"
