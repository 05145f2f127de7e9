"""polisemi classify on a real scheduler and worker processes, all on loopback."""

import ipaddress
import json
import os
import socket
import subprocess
import sys

import pandas as pd
import pytest

import polisemi as ps
from polisemi.cli import main
from polisemi.models.hmm import learning
from polisemi.scale import cluster

distributed = pytest.importorskip("distributed")
psutil = pytest.importorskip("psutil")

SEEDS = "economy: [tax*, econom*]\nwar: [war, peace*]\nfaith: [god, pray*]\n"
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
NAMES = ["topics.csv", "terms.csv", "scores.parquet", "report.html", "model.rds", "settings.json"]


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder = tmp_path_factory.mktemp("input")
    table = ps.convert(ps.data_corpus_inaugural[-20:])
    table.to_parquet(folder / "speeches.parquet", row_group_size=7)
    table.to_csv(folder / "speeches.csv", index=False)
    rows = ps.classify(ps.corpus(table), ps.dictionary({"a": "tax", "b": "war"})).topics
    rows[["doc_id", "text"]].astype(str).to_parquet(folder / "rows.parquet")
    (folder / "seeds.yml").write_text(SEEDS, "utf-8")
    return folder


@pytest.fixture(scope="module")
def client():
    with cluster.local_cluster(2) as started:
        yield started


def run(files, out, *options, source="speeches.parquet"):
    seeds = [] if "--apply" in options else ["--dictionary", files / "seeds.yml"]
    with pytest.raises(SystemExit) as ended:
        main([*map(str, ["classify", files / source, *seeds, "--out", out, *options])])
    return ended.value.code


def contents(folder):
    def read(file):  # the bytes of Parquet depend on where its rows were cut
        return pd.read_parquet(file).to_csv() if file.suffix == ".parquet" else file.read_bytes()

    return {file.name: read(file) for file in folder.glob("[!.]*")}


def joining(client):
    return "--scheduler", client.scheduler.address, "--partitions", 6


@pytest.mark.parametrize(
    ("source", "options"),
    [
        ("speeches.parquet", []),
        ("speeches.parquet", ["--model", "newsmap", "--by", "Party"]),
        ("speeches.csv", ["--smooth"]),
        ("rows.parquet", ["--unit", "rows"]),
    ],
)
def test_a_cluster_writes_the_same_files(files, client, tmp_path, capsys, source, options):
    assert run(files, tmp_path, *options, source=source) == 0
    expected, printed = contents(tmp_path), capsys.readouterr().out
    assert run(files, tmp_path, *options, *joining(client), source=source) == 0
    assert sorted(expected) == sorted(NAMES)
    assert [name for name, found in contents(tmp_path).items() if found != expected[name]] == []
    assert capsys.readouterr().out == printed


def test_a_saved_model_is_applied_alike(files, client, tmp_path):
    run(files, tmp_path)
    for name, options in ("one", ()), ("many", joining(client)):
        assert run(files, tmp_path / name, "--apply", tmp_path / "model.rds", *options) == 0
    assert contents(tmp_path / "one") == contents(tmp_path / "many")


def test_lda_gives_the_same_on_a_cluster_as_on_threads(files, client, tmp_path):
    options = "--model", "seededlda", "--max-iter", 100, "--seed", 1, "--partitions", 2
    assert run(files, tmp_path, *options, "--scheduler", client.scheduler.address) == 0
    assert json.loads((tmp_path / "settings.json").read_text("utf-8"))["partitions"] == 2
    with (
        pytest.MonkeyPatch.context() as patch,
        distributed.client.dask.config.set(scheduler="sync"),
    ):
        patch.setattr("polisemi.scale.tasks.checked_client", lambda: None)
        texts, seeds = ps.partition(files / "speeches.parquet", 2), files / "seeds.yml"
        result = ps.classify(
            texts, ps.dictionary(file=seeds), model="seededlda", max_iter=100, seed=1
        )
        ps.write_table(result.topics, tmp_path / "threads.csv")
    assert (tmp_path / "threads.csv").read_bytes() == (tmp_path / "topics.csv").read_bytes()


def test_texts_too_many_to_gather_get_a_shorter_report(files, client, tmp_path, monkeypatch):
    monkeypatch.setattr("polisemi.scale.steps._MOST_GATHERED", 1000)
    monkeypatch.setattr(ps.Partitioned, "compute", None)
    assert run(files, tmp_path, "--format", "parquet", *joining(client)) == 0
    page = (tmp_path / "report.html").read_text("utf-8")
    assert "too many for examples" in page
    assert f"{len(pd.read_parquet(tmp_path / 'topics.parquet')):,} sentences" in page


def test_dask_knows_the_size_of_partitions_so_it_can_spill_them(files, client):
    texts = ps.partition(files / "speeches.parquet", 2).persist()
    size = texts.compute().texts.nbytes
    known = client.nbytes([part.key for part in texts.parts], summary=False)
    assert size < sum(known.values()) < 2 * size


def test_a_local_cluster_listens_on_loopback_alone(client):
    ours = [psutil.Process(), *map(psutil.Process, client.run(os.getpid).values())]
    hosts = [c.laddr.ip for p in ours for c in p.net_connections() if c.status == "LISTEN"]
    assert len(hosts) >= 3
    assert all(ipaddress.ip_address(host).is_loopback for host in hosts)


def test_a_worker_killed_in_mid_run_changes_nothing(files, client, tmp_path, monkeypatch):
    run(files, tmp_path / "one")
    choose, killed = learning.seed_features, []

    def killing_once(*args):
        seeds = choose(*args)
        if not killed:
            held = client.has_what()
            busiest = max(held, key=lambda worker: len(held[worker]))
            killed.append(psutil.Process(client.run(os.getpid, workers=[busiest])[busiest]))
            killed[0].kill()
        return seeds

    monkeypatch.setattr(learning, "seed_features", killing_once)
    assert run(files, tmp_path / "many", *joining(client)) == 0
    assert not killed[0].is_running()
    assert contents(tmp_path / "one") == contents(tmp_path / "many")


def pause(dask_worker):
    dask_worker.memory_manager.memory_pause_fraction = False  # or it would go on at once
    dask_worker.status = distributed.Status.paused


@pytest.mark.parametrize(
    ("mishap", "ours", "schedulers", "message"),
    [
        (lambda own: own.scale(0), 0.2, None, "the Dask cluster has no worker left"),
        (lambda own: own.scale(0), 60, 0.2, "the Dask cluster has no worker left"),
        (lambda own: distributed.default_client().run(pause), 0.2, None, "every worker has paused"),
        (lambda own: own.sync(own.scheduler.close), 60, None, "the Dask cluster that held"),
    ],
)
def test_a_cluster_that_cannot_go_on_is_an_error(
    files, tmp_path, capsys, monkeypatch, mishap, ours, schedulers, message
):
    configured, limit = (
        distributed.client.dask.config.set,
        "distributed.scheduler.no-workers-timeout",
    )
    choose = learning.seed_features
    in_process = {"n_workers": 1, "processes": False, "protocol": "tcp://"}
    with (
        configured({limit: schedulers, "distributed.comm.timeouts.connect": "3s"}),
        distributed.LocalCluster(**in_process, **LOOPBACK) as own,
        configured({limit: ours}),
    ):

        def failing(*args):
            seeds = choose(*args)
            mishap(own)
            monkeypatch.setattr(learning, "seed_features", choose)
            return seeds

        monkeypatch.setattr(learning, "seed_features", failing)
        assert run(files, tmp_path, "--scheduler", own.scheduler_address) == 1
    assert f"Error: {message}" in capsys.readouterr().err
    assert contents(tmp_path) == {}


def test_a_worker_that_ends_again_and_again_is_an_error(client, monkeypatch):
    [(address, worker), *_] = client.scheduler_info(n_workers=-1)["workers"].items()
    lives = ({"workers": {f"{address}-{life}": worker}} for life in range(5))
    monkeypatch.setattr(client, "scheduler_info", lambda n_workers: next(lives))
    look = cluster.watchman(client)
    for _ in range(4):
        look()
    with pytest.raises(ChildProcessError, match="a worker has ended again and again"):
        look()


def test_workers_starts_a_cluster_and_leaves_nothing_behind(files, tmp_path):
    run(files, tmp_path / "one", "--smooth")
    (scratch := tmp_path / "scratch").mkdir()
    arguments = [files / "speeches.parquet", "--dictionary", files / "seeds.yml", "--smooth"]
    options = ["--workers", "1", "--worker-memory", "2GB", "--partitions", "3"]
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "polisemi",
            "classify",
            *arguments,
            *options,
            "--out",
            tmp_path / "many",
        ],
        env=os.environ | {"TMPDIR": str(scratch)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0
    assert [line for line in done.stderr.splitlines() if not line.endswith("%")] == []
    assert contents(tmp_path / "one") == contents(tmp_path / "many")
    assert list(scratch.iterdir()) == []


def test_an_unreachable_scheduler_is_named(files, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECTING", 0.5)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))  # ours, and not listening
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert run(files, tmp_path, "--scheduler", address) == 1
    assert capsys.readouterr().err.startswith(f'Error: no Dask scheduler answers at "{address}"')
    assert contents(tmp_path) == {}


def test_a_cluster_with_no_worker_or_another_version_is_refused(
    files, tmp_path, capsys, monkeypatch
):
    (tmp_path / "polisemi.py").write_text('__version__ = "0.0.1"')
    with distributed.LocalCluster(n_workers=0, **LOOPBACK) as empty:
        address = empty.scheduler_address
        with monkeypatch.context() as patch:
            patch.setattr(cluster, "_UNSTAFFED", 0.2)
            assert run(files, tmp_path / "out", "--scheduler", address) == 1
        assert "has no workers" in capsys.readouterr().err
        command = ["-m", "distributed.cli.dask_worker", address, "--no-nanny", "--no-dashboard"]
        command += ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0"]
        with subprocess.Popen(
            [sys.executable, *command], cwd=tmp_path, stderr=subprocess.DEVNULL
        ) as worker:
            try:
                assert run(files, tmp_path / "out", "--scheduler", address) == 1
            finally:
                worker.kill()
    assert f"has polisemi 0.0.1, but the driver has {ps.__version__}" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--workers", 1, "--scheduler", "a"], "not both"),
        (["--partitions", 2], "needs --workers"),
        (["--worker-memory", "2GB"], "limits the workers"),
        (["--workers", 1, "--worker-memory", "2"], "--worker-memory must be 500MB or more"),
        (["--workers", 1, "--worker-memory", "lots"], "--worker-memory must be 500MB or more"),
    ],
)
def test_options_that_do_not_go_together(files, tmp_path, capsys, options, message):
    assert run(files, tmp_path, *options) != 0
    assert message in capsys.readouterr().err
