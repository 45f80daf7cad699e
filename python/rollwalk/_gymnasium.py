"""Tells Gymnasium the names of tasks. It imports a task only when one is made."""

import gymnasium


def announce(id: str) -> None:
    """Lets `gymnasium.make` and `make_vec` find what `rollwalk.tasks` knows by this id."""
    gymnasium.register(
        id,
        entry_point="rollwalk.tasks.environment:Env",
        vector_entry_point="rollwalk.tasks.vector:VectorEnv",
        kwargs={"task": id},
    )


def announce_built_in() -> None:
    """Those that `rollwalk.tasks.registry` begins with."""
    for name in ("Navigate", "Fetch", "Transport", "Assist"):
        announce(f"rollwalk/{name}-v0")
