"""Tasks such as a user would write."""

import numpy as np

import rollwalk as rw


class Reach(rw.tasks.Task):
    """Drive to the spot."""

    defaults = {"hands": "none", "scenes": 3, "max_seconds": 2.0}  # noqa: RUF012

    def __init__(self, body=rw.WheelchairReplicant, furnish=None):
        self.body, self.furnish = body, furnish

    def build(self, seed):
        world = rw.scenes.room(6.0 + seed % 3, 6.0)
        if self.furnish:
            self.furnish(world)
        self.body(world)
        return world

    def reset(self, arena, rows):
        for row in rows:
            arena.memory("spot", 3)[row, 0] = arena.random(row).uniform(0.5, 2.5)

    def observe(self, arena):
        return arena.in_own_frame(arena.memory("spot", 3))

    def reward(self, arena):
        # It remembers, so it shows whether it is called once for each step and no more.
        distance, last = np.linalg.norm(self.observe(arena), axis=1), arena.memory("last")
        gain, last[:] = np.where(last > 0, last - distance, 0), distance
        return gain

    def done(self, arena):
        return np.linalg.norm(self.observe(arena), axis=1) < 0.3


class Open(Reach):
    """Never ends, in a room that is large enough for anything."""

    defaults = {"scenes": 1, "max_seconds": 100.0}  # noqa: RUF012

    def build(self, seed):
        world = rw.scenes.room(30.0, 30.0)
        if self.furnish:
            self.furnish(world)
        self.body(world, solid=True)
        return world

    def done(self, arena):
        return np.zeros(len(arena), bool)


def opened(body=rw.WheelchairReplicant, furnish=None, **options):
    env = rw.tasks.Env(Open(body, furnish), **options)
    env.reset(seed=0)
    return env


def act(env, steps=1, **numbers):
    action = np.array([numbers.pop(name, 0.0) for name in env.action_names])
    assert not numbers
    return [env.step(action) for _ in range(steps)][-1]


def play(env, seed, policy=None):
    """Every step's result, with the expert by default."""
    observation, _ = env.reset(seed=seed)
    results = []
    while not results or not any(results[-1][2:4]):
        results.append(env.step(policy(observation) if policy else env.expert_action()))
        observation = results[-1][0]
    return results
