"""Draws docs/images/teleoperation.jpg: the tests' scripted operator fetching a mug."""

import sys

from studio import PROJECT, save, shot

import rollwalk as rw
from rollwalk.teleop import Operator, Session

sys.path.extend(str(PROJECT / folder) for folder in ("", "tests"))
from operators import fetch_mug, mug_scene

SECONDS = [0.45, 0.6, 0.8, 2.9, 3.6, 4.0, 4.5, 4.8, 5.3, 6.0, 8.0, 8.8, 9.6, 11.0]

if __name__ == "__main__":
    world, chair, mug = mug_scene()
    operator = Operator(chair)
    session, shots = Session(operator), []
    for frame in fetch_mug(operator, mug):
        session.update(frame)
        if len(shots) < len(SECONDS) and frame.time >= SECONDS[len(shots)]:
            ahead = rw.rotations.rotate(chair.rotation, (0.3, 0, 0))
            side = 1 if abs(chair.heading) > 2.5 else -1  # that of the hand with the mug
            shots.append(shot(chair, ahead + (0.3, 2.3 * side, 2.1), ahead + (0, 0, 0.65)))
    save("teleoperation.jpg", [shots[:7], shots[7:]])
