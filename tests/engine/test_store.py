"""Machine code kept between processes is never stale, and a bad store costs only time."""

import os
import shutil
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

import regretlab as rl
from regretlab.engine import store

GAME = "rl.LossExp3(3, 0.5), rl.Bernoulli([0.2, 0.5, 0.8]), 300"
PLAY = f"""
    with numba.core.event.install_recorder("numba:compile") as compilations:
        regret = rl.play({GAME}, compiled=True).regret[0]
    print(bool(compilations.buffer), regret == rl.play({GAME}, compiled=False).regret[0], regret)
"""


def start(script, cache, **environment):
    code = "import numba, numpy as np, regretlab as rl\n" + textwrap.dedent(script)
    environment = os.environ | {"REGRETLAB_CACHE": str(cache), **environment}
    return subprocess.Popen([sys.executable, "-c", code], env=environment, stdout=subprocess.PIPE, text=True)


def printed(process):
    words = process.communicate(timeout=600)[0].split()
    assert process.returncode == 0
    return words


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Two processes fill one store at once."""
    cache = tmp_path_factory.mktemp("cache")
    one, other = map(printed, [start(PLAY, cache), start(PLAY, cache)])
    assert "True" in (one[0], other[0]) and one[1:] == other[1:] and one[1] == "True"
    return cache, one[2]


@pytest.fixture
def warm(first, tmp_path):
    return shutil.copytree(first[0], tmp_path / "cache")


def test_a_later_process_compiles_nothing(first, warm):
    assert printed(start(PLAY, warm)) == ["False", "True", first[1]]


def test_a_damaged_store_is_mended(first, warm):
    for path in warm.iterdir():
        content = path.read_bytes()
        path.write_bytes(content[: len(content) // 2] + b"?" + content[len(content) // 2 + 1 :])
    assert printed(start(PLAY, warm)) == ["True", "True", first[1]]
    assert printed(start(PLAY, warm)) == ["False", "True", first[1]]


def test_a_store_that_cannot_be_written_is_done_without(first, tmp_path):
    (tmp_path / "file").touch()
    assert printed(start(PLAY, tmp_path / "file" / "cache")) == ["True", "True", first[1]]


def test_an_edit_to_a_helper_is_seen(first, warm, tmp_path):
    library = shutil.copytree(Path(rl.__file__).parent, tmp_path / "lib" / "regretlab")
    coins = library / "adversaries" / "coins.py"
    coins.write_text(coins.read_text().replace("np.less(uniforms", "np.greater(uniforms"))
    compiles, agrees, regret = printed(start(PLAY, warm, PYTHONPATH=str(library.parent)))
    assert (compiles, agrees) == ("True", "True") and regret != first[1]


def test_a_constant_changed_in_memory_is_seen_and_spoils_no_other_process(first, warm):
    changed = "\n    from regretlab.adversaries import coins; coins.U27 = np.uint64(26)" + PLAY
    compiles, agrees, regret = printed(start(changed, warm))
    assert (compiles, agrees) == ("True", "True") and regret != first[1]
    assert printed(start(PLAY, warm)) == ["False", "True", first[1]]


def test_a_readers_code_is_not_stored(tmp_path):
    script = """
        @rl.compiled
        class Mine(rl.LossExp3):
            def act(self, rng):
                return self.weights.draw(rng.random())
        rl.play(Mine(2, 0.5), rl.Bernoulli([0.2, 0.5]), 300)
    """
    printed(start(script, tmp_path))
    assert not any(b"Mine" in path.read_bytes() for path in tmp_path.iterdir())


def test_stored_code_still_raises_its_errors(tmp_path):
    script = """
        learner = rl.Hedge(9, 0.5)
        learner.weights.log_weights[4] = np.nan
        try:
            rl.play(learner, rl.Bernoulli([0.5] * 9), 50, compiled=True)
        except ValueError as error:
            print(error)
    """
    cold, later = (printed(start(script, tmp_path)) for _ in range(2))
    assert cold == later and "NaN" in " ".join(later)


def test_an_entry_goes_after_a_month_without_use(tmp_path, monkeypatch):
    monkeypatch.setenv("REGRETLAB_CACHE", str(tmp_path))
    (tmp_path / "notes.txt").touch()
    for key in "used", "unused":
        store.keep(key, b"code")
    for path in tmp_path.iterdir():
        os.utime(path, (long_ago := time.time() - store.KEPT_SECONDS - 1, long_ago))
    assert store.fetch("used") == b"code"
    store.keep("new", b"")
    assert sorted(path.stem for path in tmp_path.iterdir()) == ["new", "notes", "used"]
