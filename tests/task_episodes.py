"""A user's own task, and playing a recorded episode again."""

import numpy as np

import rollwalk as rw


class Roll(rw.tasks.Task):
    """Roll over the line."""

    defaults = {"hands": "none", "scenes": 1, "max_seconds": 6}  # noqa: RUF012

    def __init__(self, line=1.0, shaping=np.negative):
        self._line, self._shaping = line, shaping

    def build(self, seed):
        world = rw.scenes.room(8.0, 6.0)
        rw.WheelchairReplicant(world, solid=True)
        return world

    def reset(self, arena, rows):
        for row in rows:
            arena.agents(row)[0].teleport((0, arena.random(row).uniform(-1, 1), 0), 0.0)

    def reward(self, arena):
        return self._shaping(self._line - arena.poses[:, 0, 0])

    def done(self, arena):
        return arena.poses[:, 0, 0] > self._line


rw.tasks.register("tests/Roll-v0", Roll)


def play_again(recording, **keywords):
    """The actions alone must give each recorded state and reward. Returns the environment."""
    episode = recording.episode
    env = episode.make_env(**keywords)
    env.reset(seed=episode.seed)
    assert env.world.state_hash() == recording.world_at(0).state_hash()
    info = {}
    for step, action, expected in zip(episode.steps, episode.actions, episode.rewards, strict=True):
        assert step == 0 or env.world.state_hash() == recording.hashes[step - 1]
        _, reward, *_, info = env.step(action)
        assert reward == expected
    np.testing.assert_equal(info, episode.info)
    assert not info or env.world.state_hash() == recording.hashes[-1]
    return env
