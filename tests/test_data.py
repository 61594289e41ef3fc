from collections import Counter

import pytest
from conftest import experiment_file, hivebench
from hypothesis import given
from hypothesis import strategies as st

from hivebench.cluster.machine import GB, slots_per_worker
from hivebench.data import blocks, tpch
from hivebench.data.placement import place
from hivebench.experiment.model import Placement
from hivebench.results.records import Machine


def shares(zipf, workers):
    return {f"worker{number}": share for number, share in enumerate(Placement(zipf=zipf).shares(workers), 1)}


@pytest.mark.parametrize(("zipf", "fullest"), [(0, 0.333), (1, 0.545), (2, 0.735)])
def test_zipf_shares(zipf, fullest):
    assert shares(zipf, 3)["worker1"] == pytest.approx(fullest, abs=0.0005)


@given(st.lists(st.integers(1, 200), min_size=1, max_size=8), st.floats(0, 10), st.integers(1, 32))
def test_each_node_holds_its_share_of_each_table_to_within_a_block(counts, zipf, workers):
    asked = shares(zipf, workers)
    for table, nodes in place({str(number): count for number, count in enumerate(counts)}, asked).items():
        assert len(nodes) == counts[int(table)]
        assert all(abs(nodes.count(node) - share * len(nodes)) < 1 for node, share in asked.items())


def test_even_blocks_go_round_the_nodes_and_small_tables_do_not_pile_up():
    placed = place({"large": 6, "a": 1, "b": 1, "c": 1}, shares(0, 3))
    assert placed["large"] == ["worker1", "worker2", "worker3"] * 2
    assert set(Counter(node for nodes in placed.values() for node in nodes).values()) == {3}


def test_generate_writes_every_table_whole_in_files_of_one_block(tmp_path):
    file = experiment_file(tmp_path, "scale: 0.05\ndatasets: {../up: }")
    assert hivebench("generate", file, "--out", tmp_path / "out").returncode == 0
    [dataset] = (tmp_path / "out").iterdir()
    sources = tpch.generate(0.05)
    assert {table: source.rows for table, source in sources.items() if table != "lineitem"} == {
        "orders": 75_000,
        "partsupp": 40_000,
        "part": 10_000,
        "customer": 7_500,
        "supplier": 500,
        "nation": 25,
        "region": 5,
    }
    for table, source in sources.items():
        pieces = [path.read_bytes() for path in sorted((dataset / table).glob("*.tbl"))]
        assert b"".join(pieces) == source.path.read_bytes()
        assert all(piece.endswith(b"|\n") and len(piece) <= blocks.block_size(sources, 3) for piece in pieces)
    assert len(list((dataset / "lineitem").iterdir())) == 18
    assert hivebench("generate", file, "--out", tmp_path / "out").returncode == 2


def test_a_damaged_cache_is_generated_again(tmp_path, monkeypatch):
    monkeypatch.setattr(tpch, "cache", lambda kind: tmp_path)
    nation = tpch.generate(0.05)["nation"]
    whole = nation.path.read_bytes()
    nation.path.write_bytes(whole[:100])
    assert tpch.generate(0.05)["nation"].path.read_bytes() == whole


@pytest.mark.parametrize(("cores", "gigabytes", "slots"), [(2, 24, 1), (16, 8, 1), (16, 16, 3), (16, 64, 5), (1, 2, 1)])
def test_task_slots_follow_the_cores_as_far_as_the_memory_goes(cores, gigabytes, slots):
    assert slots_per_worker(Machine(system="", processor="", cores=cores, memory=gigabytes * GB), workers=3) == slots
