"""The node graph, the parameters, the curves and the comp's file, worked with the mouse and the keyboard."""

import numpy as np

from support.harness import wait_until
from support.picture import flat, load
from viewer.comps import COMP, read, rendered, save_by_rename


def wiring(comp):
    ports = ("in", "a", "b", "mask")
    return {name: {it: node[it] for it in ports if it in node} for name, node in read(comp)["nodes"].items()}


def test_nodes_are_added_wired_inserted_and_deleted_and_undo_gives_the_same_bytes(desk, comp):
    before = wiring(comp)
    with desk.viewing(comp):
        desk.click("node soft")
        desk.add("grad")
        desk.drag("output plate", "port grade1 mask")
        desk.save()
        added = before | {"grade1": {"in": "soft", "mask": "plate"}, "comp": {"a": "grade1", "b": "plate"}}
        assert wiring(comp) == added

        empty = desk.beside("graph", -300, 0)
        desk.drag("port grade1 mask", empty)
        desk.click(empty)
        desk.add("invert", empty)
        desk.drag("node invert1", np.mean([desk.at("output comp"), desk.at("port out in")], 0))
        desk.click("node grade1")
        desk.keys("Delete")
        desk.save()
        assert wiring(comp) == before | {"invert1": {"in": "comp"}, "out": {"in": "invert1"}}

        desk.keys("f")
        desk.drag("output out", "node soft")
        assert "cycle" in desk.said()[-1] and not desk.title().startswith("*")
        desk.keys(*["ctrl+z"] * 6)
        desk.save()
        assert comp.read_text(encoding="utf-8") == COMP
        desk.keys("ctrl+shift+z", "ctrl+y")
        desk.save()
        assert wiring(comp) == added


def test_a_box_selects_nodes_to_copy_disable_and_put_on_a_backdrop(desk, comp):
    with desk.viewing(comp):
        desk.drag(desk.beside("node cg", 90, -10), "node soft")
        desk.keys("ctrl+c", "d")
        desk.add("backdrop")
        desk.click(desk.beside("graph", -300, 0))
        desk.keys("f")
        before = desk.at("node soft")
        desk.drag("backdrop Backdrop", desk.beside("backdrop Backdrop", 150, 20))
        assert np.abs(np.subtract(desk.at("node soft"), before) - (150, 20)).max() <= 6
        desk.point(desk.beside("graph", -300, 0))
        desk.keys("ctrl+v")
        desk.fill("node name", "copy")
        desk.save()
        places = {name: desk.at(f"node {name}") for name in ("cg", "soft", "comp")}
    nodes = read(comp)["nodes"]
    assert (nodes["cg"]["bypass"], nodes["soft"]["bypass"]) == (True, True)
    assert nodes["copy"] == {"type": "blur", "in": "cg1", "radius": 4}
    layout = read(comp)["x-layout"]
    assert layout["nodes"].keys() == nodes.keys() and len(layout["backdrops"]) == 1
    assert layout["nodes"]["cg"][0] == layout["nodes"]["soft"][0] and places["cg"][0] == places["soft"][0]


def test_parameters_take_numbers_choices_keys_and_expressions(desk, comp):
    comp.write_text(COMP.replace("nodes:", "frames: 1-11\nnodes:"), encoding="utf-8")
    with desk.viewing(comp, "--node", "comp"):
        desk.click("mode")
        desk.click("choice screen")
        desk.fill("mix", "0.25")
        desk.click("key mix")
        desk.keys("End")
        desk.fill("mix", "0.75")
        desk.box("timeline key 11")
        desk.click("node soft")
        desk.click("label radius", button=3)
        desk.click("Expression…")
        desk.type("frame / 2")
        desk.fill("radius", "9")
        desk.wait_to_hear("comes from an expression")
        desk.save()
        nodes = read(comp)["nodes"]
        assert nodes["comp"] | {"mode": "screen", "mix": {"keys": {1: 0.25, 11: 0.75}}} == nodes["comp"]
        assert nodes["soft"]["radius"] == {"expr": "frame / 2"}

        desk.click("node comp")
        desk.click("Curves")
        desk.drag("curve key mix 11", np.mean([desk.at("curve key mix 1"), desk.at("curve key mix 11")], 0))
        desk.drag("tangent in", desk.beside("curve key mix 6", -40, 0))
        desk.click(desk.beside("extrapolation", -40, 0))
        desk.click("choice loop")
        desk.save()
    mix = read(comp)["nodes"]["comp"]["mix"]
    assert (list(mix["keys"]), mix["extrapolation"]) == ([1, 6], "loop")
    assert abs(mix["keys"][6] - 0.5) < 0.01 and abs(mix["tangents"][6]) < 0.01


def test_an_error_shows_on_its_node_and_the_others_keep_working(desk, comp):
    plate = rendered(comp, "--set", "out.in=plate")
    comp.write_text(COMP.replace("cg.exr", "none.exr").replace("out.png", "out.png, depth: 7"), "utf-8")
    with desk.viewing(comp, "--node", "comp"):
        desk.box("error cg")
        assert {name for name in desk.map() if name.startswith("error")} == {"error cg", "error out"}
        desk.click("node plate")
        desk.keys("1")
        desk.show_only_the_picture()
        desk.wait_for_picture(plate)


def test_a_wrong_read_leaves_the_others_their_frames(desk, comp):
    for frame in (1001, 1002):
        flat([1, 1, 1, 1], (0, 0, 4, 4)).save(comp.with_name(f"plate.{frame}.exr"))
    comp.write_text(COMP.replace("plate.exr", "'plate.####.exr'").replace("cg.exr", "'no.#.exr'"), "utf-8")
    with desk.viewing(comp, "--node", "plate"):
        desk.keys("End")
        desk.wait_to_hear("frame 1002 of plate ran")


def test_an_include_is_edited_as_the_outer_comp_sees_it(desk, comp):
    look = comp.with_name("looks") / "look.yaml"
    look.parent.mkdir()
    text = "output: lift\nnodes:\n  in: {type: input}\n  lift: {type: exposure, in: in, stops: 0}\n"
    look.write_text(text)
    outer = COMP.replace("  out: ", "  look: {type: include, file: '${at}/look.yaml', in: comp}\n  out: ")
    outer += "vars: {at: looks}\n"
    comp.write_text(outer.replace("in: comp, file", "in: look, file"), encoding="utf-8")
    with desk.viewing(comp, "--node", "look"):
        desk.keys("ctrl+Return")
        desk.click("node lift")
        desk.fill("stops", "-2")
        desk.show_only_the_picture()
        desk.wait_for_picture(rendered(comp, "--set", "look.lift.stops=-2"))
        desk.keys("Escape")
        assert desk.title().startswith("*look.yaml") and look.read_text() == text
        desk.save()
        desk.keys("Escape")
        desk.wait_for_title("comp.yaml - look")
    assert look.read_text() == text.replace("stops: 0", "stops: -2")


def test_unsaved_work_comes_back_after_a_crash_and_no_one_else_is_overwritten_unasked(desk, comp):
    with desk.running(comp, "--node", "soft"):
        desk.click("label radius")
        desk.fill("radius.1", "7")
    theirs = COMP + "# Someone else was here.\n"
    save_by_rename(comp, theirs)
    with desk.viewing(comp):
        assert desk.title().startswith("*")
        desk.keys("ctrl+s")
        desk.box("Overwrite")
        assert comp.read_text(encoding="utf-8") == theirs
        desk.click("Overwrite")
        assert read(comp)["nodes"]["soft"]["radius"] == [4, 7]

        desk.click("node soft")
        desk.fill("radius.1", "8")
        save_by_rename(comp, theirs)
        desk.wait_to_hear("changed on disk")
        desk.keys("ctrl+s", "Escape", "ctrl+q")  # and the second Ctrl+Q drops the edit
    with desk.viewing(comp):
        assert not desk.title().startswith("*") and comp.read_text(encoding="utf-8") == theirs


def test_quitting_asks_each_time_and_can_save(desk, comp):
    with desk.running(comp, "--node", "soft") as editor:
        desk.fill("radius", "7")
        for _ in range(2):
            desk.keys("ctrl+q")
            desk.box("Save and quit")
            desk.keys("Escape")
            assert "Save and quit" not in desk.map()
        desk.keys("ctrl+q")
        desk.hand("mousemove", *desk.at("Save and quit"), "click", 1)
        assert editor.wait(60) == 0
    assert read(comp)["nodes"]["soft"]["radius"] == 7


def test_a_typed_number_is_read_whole_or_refused(desk, comp):
    with desk.viewing(comp, "--node", "soft"):
        for text, number in [("3/4", 0.75), ("2*3+1", 7), ("0,5", 0.5), ("1.2.3", 0.5), ("1/0", 0.5)]:
            desk.fill("radius", text)
            desk.save()
            assert read(comp)["nodes"]["soft"]["radius"] == number
        assert sum("neither a number" in line for line in desk.said()) == 2
        for last_key, number in [("Escape", 0.5), ("ctrl+s", 9)]:
            desk.click("radius")
            desk.keys("9", last_key)
            desk.save()
            assert read(comp)["nodes"]["soft"]["radius"] == number


def test_saving_takes_what_is_being_typed_and_tells_of_a_wrong_node(desk, comp):
    with desk.viewing(comp, "--node", "out"):
        desk.click("file")
        desk.keys("a", "period", "p", "n", "g", "ctrl+s")
        assert read(comp)["nodes"]["out"]["file"] == "a.png" and "Saved comp.yaml" in desk.said()
        empty = desk.beside("graph", -300, 0)
        desk.click(empty, button=3)
        desk.box("Add a backdrop")
        desk.keys("Escape")
        assert "Add a backdrop" not in desk.map()
        desk.click(empty)
        desk.add("invert", empty)
        desk.save()
        desk.wait_to_hear("will refuse it until 'invert1' is mended")


def test_a_render_shows_its_progress_and_can_be_canceled(desk, comp):
    comp.write_text(COMP.replace("out.png", "'out.######.png'"), encoding="utf-8")
    with desk.viewing(comp, "--backend", "cpu"):
        desk.keys("F5")
        desk.type("1-20000")
        desk.box("progress")
        desk.keys("Up")  # the window goes on
        desk.wait_for_title("comp.yaml - comp")
        desk.click("Cancel")
        desk.wait_to_hear("canceled")
    assert load(comp.with_name("out.000001.png")).size == (160, 100)
    assert not comp.with_name("out.020000.png").exists()


def test_the_file_chooser_offers_a_sequence_as_one_name(desk, tmp_path):
    (tmp_path / "plates").mkdir()
    for name in ("a.0001.exr", "a.0002.exr", "b_v001.exr", "b_v002.exr"):
        flat([1, 1, 1, 1], (0, 0, 4, 4)).save(tmp_path / "plates" / name)
    with desk.viewing(cwd=tmp_path):
        for place in ("menu File", "Add a file…", "file plates"):
            desk.click(place)
        offered = {name[5:] for name in desk.map() if name.startswith("file ")}
        assert offered == {"..", "a.####.exr", "b_v001.exr", "b_v002.exr"}
        desk.click("file a.####.exr")
        desk.click("choose")
        desk.keys("ctrl+s")
        desk.type("new")
        wait_until((tmp_path / "new.yaml").exists, "the file")
    assert read(tmp_path / "new.yaml")["nodes"] == {"read1": {"type": "read", "file": "plates/a.####.exr"}}
