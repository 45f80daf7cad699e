"""What other runtimes do and Monado does not, put in its mouth by tests/native/vr/quirks.c."""

import ctypes

import pytest

import rollwalk as rw
from monado import Player, in_sandbox, until, verified
from operators import SEATED_EYES
from scenery import open_floor
from tools.monado_remote import Remote


def quirk(name, value):
    kind = ctypes.c_bool if isinstance(value, bool) else ctypes.c_int64
    kind.in_dll(ctypes.CDLL(None), f"quirk_{name}").value = value


@in_sandbox(quirks=True)
def test_an_episode_outlasts_a_missing_stage_a_wrong_clock_and_taking_the_headset_off(tmp_path):
    world = open_floor()
    chair = rw.WheelchairReplicant(world, solid=True)
    player = Player(Remote(SEATED_EYES))
    quirk("lacks_stage", True)

    def stands_still(trouble):
        stopped = world.time
        for _ in range(3):
            yield
            assert (world.time, player.status.trouble) == (stopped, trouble)

    def goes_on():
        stopped = world.time
        yield from until(lambda: world.time > stopped and not player.status.trouble)

    def script():
        yield from until(lambda: player.tracked.head is not None)
        assert not player.status.frame.has_stage
        assert player.tracked.head[2] == pytest.approx(1.28, abs=0.4)
        # A time that has gone by is valid. The others are not, and SteamVR has given them.
        lost = "The headset is not tracked"
        for time, trouble in ((1, ""), (0, lost), (-17_855_724_683_963_200, lost)):
            yield from goes_on()
            quirk("time", time)
            quirk("forces_time", True)
            yield from stands_still(trouble)
            quirk("forces_time", False)
        yield from goes_on()
        quirk("is_taken_off", True)
        yield from stands_still("Paused: the headset is off")
        quirk("is_taken_off", False)
        yield from goes_on()

    (episode,) = player.play(chair, script(), record=tmp_path).episodes
    assert verified(episode.path).outcome == "stopped"
