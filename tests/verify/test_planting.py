import shutil

from splashdeck.verify.runners import planting


def test_probes_from_a_read_only_install_can_be_moved_and_cleared(tmp_path, monkeypatch):
    probes = shutil.copytree(planting._PROBES, tmp_path / "installed")
    monkeypatch.setattr(planting, "_PROBES", probes)
    probes.chmod(0o555)
    planting.plant(tmp_path / "scratch", {"PATH": ""})
    probes.chmod(0o755)
    assert (tmp_path / "scratch/python/_splashdeck").stat().st_mode & 0o200
