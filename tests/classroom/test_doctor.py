import os
import re

from support.classes import handprop, handprop_process


def test_a_working_computer_is_told_so():
    report = handprop("doctor").out
    assert re.fullmatch(r"Printing +ok .*\nFonts +(ok|note) .*\nSandbox +ok .*\n", report)


def test_each_fault_comes_with_its_mend(tmp_path):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library libpango-1.0-0')")
    (tmp_path / "deno.py").write_text("raise ModuleNotFoundError('deno')")
    ran = handprop_process("doctor", "--sandbox", "wasm", env=os.environ | {"PYTHONPATH": str(tmp_path)})
    assert (ran.status, ran.err) == (1, "")
    assert re.search(r"Printing +broken .*Pango.*install", ran.out)
    assert re.search(r"Sandbox +broken .*extra .wasm.", ran.out)
