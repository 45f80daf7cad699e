"""What tests/test_ray.py runs in tools/ray-sandbox: both commands, on a cluster of two nodes."""

import os
import socket
import sys
from pathlib import Path

TASK = "--task demonstrations:tests/Perilous-v0 --policy demonstrations:wander"


def require_sandbox():
    """Nothing of Ray's is imported before this."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "use tools/ray-sandbox"
    assert os.environ["RAY_USAGE_STATS_ENABLED"] == "0"


def run_commands(folder):
    os.environ["PERILS"] = str(folder)
    from ray.cluster_utils import Cluster

    from rollwalk.cli import main

    def run(words, perils):
        for name in perils:
            (folder / name).touch()
        status = main([*words.split(), "--ray", cluster.address])
        assert not any(folder.glob("*.once"))
        return status

    cluster = Cluster()
    for cores in (1, 1):
        cluster.add_node(num_cpus=cores, include_dashboard=False, object_store_memory=2**27)
    try:
        words = f"collect {TASK} --episodes 7 --out {folder}/episodes"
        assert run(words, ["2.once", "6.always"]) == 3
        (folder / "damaged.mcap").write_bytes(b"")
        words = (
            f"export {folder}/episodes {folder}/damaged.mcap --out {folder}/set --camera head:16"
        )
        assert run(words, ["3.once"]) == 3
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    require_sandbox()
    if sys.argv[1].endswith(".py"):
        exec(Path(sys.argv[1]).read_text(), {"__name__": "__main__"})
    else:
        run_commands(Path(sys.argv[1]))
