"""Actions written in Python, and waiting on several at once."""

from dataclasses import dataclass

import pytest
from pytest import approx

import rollwalk as rw
from scenery import Status, add_table, add_wall, both_bodies, open_floor


class Creep(rw.CustomAction):
    """Drives until a line is crossed, and notes each hook."""

    def __init__(self, line):
        self.line, self.calls = line, []

    def start(self, replicant):
        self.calls.append("start")
        replicant.drive(0.5)

    def step(self, replicant):
        self.calls.append("step")
        if replicant.position[0] >= self.line - 1e-5:
            self.succeed()

    def end(self, replicant):
        self.calls.append("end")
        replicant.drive()


@pytest.fixture
def walker():
    return rw.Replicant(open_floor())


def test_hooks_run_once_a_step_however_the_world_is_stepped(walker):
    walker.action = creep = Creep(0.5)
    other = rw.Replicant(walker.world, (0, 2, 0))
    walker.world.step(10)
    assert other.turn_by(0.1).wait() == Status.success
    walker.world.step(300)
    assert creep.calls == ["start", *["step"] * 100, "end"]
    assert (walker.action, creep.status, creep.reason) == (creep, Status.success, "")
    assert walker.position[0] == approx(0.5, abs=1e-4)
    assert walker.world.time > 3.1


@pytest.mark.parametrize("how", ["cancel", "replace", "remove"])
def test_the_end_hook_runs_however_it_ends(walker, how):
    creep = walker.do(Creep(9))
    walker.world.step(3)
    {
        "cancel": creep.cancel,
        "replace": lambda: walker.do(Creep(9)),
        "remove": lambda: walker.world.remove(walker),
    }[how]()
    walker.world.step(3)
    assert creep.calls == ["start", "step", "step", "step", "end"]
    assert creep.status == Status.cancelled and creep.reason


@both_bodies
def test_a_script_runs_actions_in_turn_and_together(kind):
    world = open_floor()
    table = add_table(world, 1.5)
    mug = world.add_cylinder(0.04, 0.1, (1.65, 0, 0.8))
    replicant = kind(world)

    def fetch():
        yield replicant.move_to(mug)
        yield [replicant.look_at(mug), replicant.pick_up(mug)]
        yield
        yield replicant.move_by(-1)

    action = replicant.do(fetch())
    assert action.wait() == Status.success
    assert (replicant.action, table.contents, mug.holder) == (action, [], replicant.id)
    assert repr(action) == "<Action fetch: success>"


def test_a_failure_ends_the_script_and_its_other_actions_unless_it_is_caught(walker):
    add_wall(walker.world, 1)
    slow = []

    def blunder():
        slow.append(walker.rotate_head("yaw", 1, duration=60))
        yield [slow[-1], walker.move_by(3)]

    def recover():
        try:
            yield walker.do(blunder())
        except rw.ActionFailed as failure:
            assert failure.status == Status.detected_obstacle
            yield walker.move_by(-1)

    action = walker.do(blunder())
    assert (action.wait(), "'wall'" in action.reason) == (Status.detected_obstacle, True)
    assert slow[0].status == Status.cancelled
    assert walker.do(recover()).wait() == Status.success
    assert walker.position[0] < 0


def test_a_script_can_refuse_at_once(walker):
    def refuse():
        yield walker.drop("left")

    def give_up():
        raise rw.ActionFailed("no mug", Status.cannot_grasp)
        yield

    assert walker.do(refuse()).status == Status.not_holding
    action = walker.do(give_up())
    assert (action.status, action.reason) == (Status.cannot_grasp, "no mug")


@pytest.mark.parametrize(
    ("body", "error", "cause"),
    [
        (lambda walker: 1 / 0, ZeroDivisionError, "division"),
        (lambda walker: walker.move_by(1).wait(), rw.Error, "cannot step the world or wait"),
        (lambda walker: Creep(1), ValueError, "has not been started"),
        (lambda walker: "soon", TypeError, "must yield an action"),
    ],
)
def test_a_fault_in_a_script_is_raised_and_ends_only_that_script(walker, body, error, cause):
    def script():
        yield
        yield body(walker)

    action = walker.do(script())
    with pytest.raises(error, match=cause):
        walker.world.step(5)
    assert action.status == Status.failure and error.__name__ in action.reason
    assert walker.turn_by(1).wait() == Status.success


def test_do_refuses_what_it_cannot_run(walker):
    used = walker.do(Creep(0))
    with pytest.raises(ValueError, match="started before"):
        walker.do(used)
    with pytest.raises(TypeError, match="call it first"):
        walker.do(Creep)
    with pytest.raises(ValueError, match="has not been started"):
        Creep(1).wait()


@pytest.mark.parametrize("custom", [False, True])
def test_wait_any_stops_at_the_step_that_the_first_one_ends(walker, custom):
    world = walker.world
    chair = rw.WheelchairReplicant(world, (0, 2, 0))
    long = chair.move_by(5)
    short = walker.do(Creep(0.1)) if custom else walker.rotate_head("yaw", 0.2, duration=0.2)
    assert rw.wait_any(long, short, timeout=0.1) is None
    assert rw.wait_any([chair, walker]) is walker
    assert rw.wait_any(long, short) is short
    assert world.time == approx(0.2)
    assert rw.wait_all(chair, walker, timeout=1) == [Status.ongoing, Status.success]
    assert world.time == approx(1.2)
    assert rw.wait_all([long, short]) == [Status.success] * 2


def test_waiting_refuses_what_could_never_end(walker):
    elsewhere = rw.Replicant(open_floor())
    for arguments, error, cause in [
        ([[]], ValueError, "at least one"),
        ([walker], ValueError, "has not started any action"),
        ([3], TypeError, "only actions and replicants"),
    ]:
        with pytest.raises(error, match=cause):
            rw.wait_any(*arguments)
    with pytest.raises(ValueError, match="one world"):
        rw.wait_any(walker.move_by(1), elsewhere.move_by(1))
    with pytest.raises(ValueError, match="timeout"):
        walker.action.wait(float("nan"))


def test_cancel_stops_a_built_in_action_where_it_is(walker):
    action = walker.move_by(5)
    walker.world.step(100)
    action.cancel()
    position = walker.position
    walker.world.step(50)
    assert (action.status, walker.position) == (Status.cancelled, approx(position))


def test_a_dataclass_can_be_an_action_and_two_equal_ones_are_two(walker):
    @dataclass
    class Pause(rw.CustomAction):
        until: float

        def step(self, replicant):
            if replicant.world.time > self.until:
                self.succeed()

    other = rw.Replicant(walker.world, (0, 2, 0))
    assert rw.wait_all(walker.do(Pause(1)), other.do(Pause(1))) == [Status.success] * 2


def test_succeeding_from_outside_ends_it_before_the_next_starts(walker):
    first = walker.do(Creep(9))
    first.succeed()
    assert first.calls == ["start", "end"]
    assert walker.do(Creep(0.5)).wait(timeout=2) == Status.success
