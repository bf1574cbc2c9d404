import contextlib
import json
import shutil
import signal
import subprocess
import sys

import distributed
import msgspec
import pytest

from files.errors import InputError
from sim.hazard.bake import bake
from sim.results import write_results
from sim.scenario.file import read_scenario
from sim.world import World
from study.analysis.cluster import run_on_worker
from study.analysis.cores import Cores
from study.analysis.job import Job
from study.analysis.run import measure_run
from study.analysis.running import Sampler
from study.analysis.subjects import Subjects
from tests.rigs.cluster import Cluster
from tests.rigs.patience import require, wait_for
from tests.support import ROOT, TWO_DECKS, musterdeck_here, write_scenario

RUNS = 40
GROUP = {"name": "guests", "deck": "lower", "count": 6, "rooms": ["cabin", "corridor"], "response": [0, 5]}


class CountingCore(Cores):
    def __init__(self):
        super().__init__(1)
        self.seeds = []

    def runs(self, job, seeds):
        self.seeds += seeds
        return super().runs(job, seeds[::-1])


def analysed(out, *names, most=3, until_converged=False, cases=()):
    """The designs, and the seeds that had to be run."""
    subjects = Subjects(list(map(str, names)), cases, None, 1800)
    with contextlib.closing(CountingCore()) as core:
        no_bar = lambda _: contextlib.nullcontext(lambda _: None)  # noqa: E731
        return subjects.run(Sampler(out, core, subjects.first_seed, most, until_converged, print, no_bar)), core.seeds


def times(design):
    return [run.time for run in design.cases[0].runs]


def kept(out):
    return sum(path.read_bytes().count(b'"seed"') for path in out.glob("runs/*.jsonl"))


@contextlib.contextmanager
def analysing(scenario, out, *options):
    command = [sys.executable, "-m", "vr_app", "analyse", scenario, "--runs", str(RUNS), "--out", out, *options]
    with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def scenario(tmp_path_factory):
    return write_scenario(tmp_path_factory.mktemp("inputs"), seed=7, group=[GROUP])


@pytest.fixture(scope="module")
def local(scenario, tmp_path_factory):
    """The figures from a single process that nothing disturbed."""
    out = tmp_path_factory.mktemp("local")
    result = musterdeck_here("analyse", scenario, "--runs", RUNS, "--workers", 1, "--out", out)
    assert result.returncode == 0, result.stderr
    return json.loads((out / "analysis.json").read_text())


def test_each_run_is_the_simulation_of_its_seed(scenario, local, tmp_path):
    assert len(local["times"]) == RUNS
    assert len(set(local["times"])) > RUNS / 2
    for number in (0, RUNS - 1):
        with World(read_scenario(scenario, 7 + number)) as world:
            world.run()
            assert write_results(world, tmp_path)["evacuation_time"] == local["times"][number]


def test_a_cluster_that_loses_a_worker_gives_the_local_numbers(local, tmp_path):
    scenario, out = write_scenario(tmp_path / "inputs", seed=7, group=[GROUP]), tmp_path / "out"
    with Cluster(tmp_path / "cluster") as cluster:
        cluster.start_scheduler()
        with analysing(scenario, out, "--scheduler", cluster.address) as process:
            doomed = cluster.start_worker()
            wait_for(lambda: kept(out) or process.poll() is not None, "the first run", timeout=600)
            doomed.send_signal(signal.SIGSTOP)  # so that it still holds runs when the second has joined
            (tmp_path / "inputs" / "ship.toml").unlink()  # workers cannot lean on the client's disk
            cluster.start_worker()
            with distributed.Client(cluster.address, set_as_default=False) as client:
                client.wait_for_workers(2, timeout=120)
            assert 0 < kept(out) < RUNS
            doomed.kill()
            assert process.wait(300) == 0, process.stderr.read()
    assert json.loads((out / "analysis.json").read_text()) == local


def test_an_interrupted_analysis_resumes_to_the_same_numbers(scenario, local, tmp_path):
    require()
    with analysing(scenario, tmp_path, "--workers", "2") as process:
        wait_for(lambda: kept(tmp_path), "the first run", timeout=600)
        process.send_signal(signal.SIGINT)
        assert process.wait(120) == 130
        assert "Traceback" not in process.stderr.read()
    made = kept(tmp_path)
    (design,), seeds = analysed(tmp_path, scenario, most=RUNS)
    assert len(seeds) == RUNS - made
    assert times(design) == local["times"]


def test_only_missing_runs_are_made_even_after_a_torn_write(scenario, local, tmp_path):
    analysed(tmp_path, scenario)
    (store,) = tmp_path.glob("runs/*.jsonl")
    store.write_bytes(store.read_bytes()[:-30])
    (design,), seeds = analysed(tmp_path, scenario, most=5)
    assert seeds == [7, 10, 11]
    assert times(design) == local["times"][:5]
    assert analysed(tmp_path, scenario, most=5)[1] == []


def test_runs_of_a_changed_ship_are_neither_mixed_nor_lost(tmp_path, capsys):
    (before,), _ = analysed(tmp_path, write_scenario(tmp_path, group=[GROUP]))
    assert "not used" not in capsys.readouterr().out
    longer = TWO_DECKS.replace("elevation = 2.8", "elevation = 3.8")
    (after,), seeds = analysed(tmp_path, write_scenario(tmp_path, longer, group=[GROUP]))
    assert seeds == [1, 2, 3]
    assert times(after) != times(before)
    assert "kept but not used" in capsys.readouterr().out
    assert analysed(tmp_path, write_scenario(tmp_path, group=[GROUP]))[1] == []


def test_two_designs_share_the_seeds_of_the_first(scenario, tmp_path):
    other = write_scenario(tmp_path, seed=99, group=[{**GROUP, "count": 2}])
    designs, _ = analysed(tmp_path, scenario, other)
    assert [[(run.seed, run.people) for run in design.cases[0].runs] for design in designs] == [
        [(seed, people) for seed in (7, 8, 9)] for people in (6, 2)
    ]


def test_a_case_far_from_the_limit_stops_after_the_first_batch(tmp_path):
    group = {"name": "one", "deck": "upper", "positions": [[16.7, 7]], "response": 0}
    (design,), _ = analysed(tmp_path, write_scenario(tmp_path, group=[group]), most=500, until_converged=True)
    assert len(times(design)) == 50


def test_a_ship_gets_four_cases_that_can_be_simulated(tmp_path):
    (tmp_path / "ship.toml").write_text(TWO_DECKS.replace('name = "lobby"', 'name = "lobby"\nkind = "lounge"'))
    (design,), _ = analysed(tmp_path / "out", tmp_path / "ship.toml", most=1)
    assert len(design.cases) == 4
    day = next(case for case in design.cases if case.name == "day")
    with World(read_scenario(tmp_path / "out" / "cases" / "day.toml", day.runs[0].seed)) as world:
        world.run()
        assert write_results(world, tmp_path)["evacuation_time"] == day.runs[0].last_out


def test_a_ship_edited_between_its_cases_stops_the_analysis(tmp_path, monkeypatch):
    ship, runs = tmp_path / "ship.toml", CountingCore.runs
    ship.write_text(TWO_DECKS.replace('name = "lobby"', 'name = "lobby"\nkind = "lounge"'))

    def edit_and_run(core, job, seeds):
        ship.write_text(ship.read_text().replace("elevation = 2.8", "elevation = 3.8"))
        return runs(core, job, seeds)

    monkeypatch.setattr(CountingCore, "runs", edit_and_run)
    with pytest.raises(InputError, match="changed during the analysis"):
        analysed(tmp_path / "out", ship, most=1)
    assert kept(tmp_path / "out") == 1


def test_the_cases_that_were_not_asked_for_are_known(tmp_path):
    (design,), _ = analysed(tmp_path, "islander", most=1, cases=["day"])
    assert design.omitted == ["night", "night-secondary", "day-secondary"]


def test_a_job_carries_its_video_and_its_passenger_list(tmp_path):
    inputs = tmp_path / "inputs"
    fire = {"at": 0, "do": "fire", "deck": "lower", "position": [1.5, 1.0], "growth": "fast", "peak_kw": 500}
    bake(read_scenario(write_scenario(inputs, time_limit=20, event=[fire])), inputs / "fire.mkv")
    (inputs / "list.csv").write_text("name;cabin;age\nÅse;cabin;81\nBo;cabin;30\n", encoding="utf-16")
    group = {"name": "listed", "manifest": "list.csv", "response": [0, 5]}
    scenario = read_scenario(write_scenario(inputs, time_limit=60, group=[group], hazard=[{"video": "fire.mkv"}]), 3)
    expected, sent = measure_run(scenario), msgspec.msgpack.encode(Job.of(scenario))
    shutil.rmtree(inputs)
    assert expected.people == 2
    assert msgspec.msgpack.decode(sent, type=Job).unpack(tmp_path / "worker").run(3) == expected


def test_a_fault_met_in_a_run_names_the_users_own_file(tmp_path):
    crowded = write_scenario(tmp_path, group=[{**GROUP, "count": 5000}])
    with pytest.raises(InputError) as raised:
        analysed(tmp_path, crowded)
    assert str(crowded) in str(raised.value)


@pytest.mark.parametrize(
    ("names", "cases", "words"),
    [
        (["ferry"], ["dya"], 'Did you mean "day"'),
        (["cabin-fire"], ["day"], "--case"),
        (["ferry", "tutorial"], [], "two"),
        (["ferry", "cruise"], [], '"cruise" is taken as the shipped scenario.* --case all'),
    ],
)
def test_what_cannot_be_analysed_is_refused_before_any_run(names, cases, words):
    with pytest.raises(InputError, match=words):
        Subjects(names, cases, None, 1800)


def test_a_worker_refuses_the_job_of_another_version(scenario):
    with pytest.raises(InputError, match=r"another version .*musterdeck 0\.0\.1"):
        run_on_worker("musterdeck 0.0.1", Job.of(read_scenario(scenario)).digest, b"", 1)
