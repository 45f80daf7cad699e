"""A task's episodes, played with a browser's orders. No page is served."""

import pytest

import rollwalk as rw
from rollwalk.cli import main
from rollwalk.demos.collection import Episodes
from rollwalk.viewer.messages import Order
from rollwalk.viewer.task_pilot import TaskDesk
from task_episodes import play_again


def desk_for(folder, task, seed=0, **options):
    env = rw.tasks.Env(task, **options)
    return env, TaskDesk(env, seed, Episodes(env.world, folder, "", None), {"who": "me"})


def carry_out(desk, verb, *arguments):
    """Until the world stands still again."""
    desk.obey(Order(verb, arguments))
    while desk.wants_step():
        desk.step(lambda steps: None)
    return desk.progress().notice


@pytest.mark.parametrize("body", ["wheelchair", "walker"])
def test_two_clicks_fetch_and_the_actions_play_the_episode_again(tmp_path, body):
    env, desk = desk_for(tmp_path, "fetch", 2, body=body, scene="room")
    assert not desk.wants_step() and desk.progress().instruction == env.instruction
    item, destination = (env._game.arena.thing(0, name) for name in env.task.things)
    assert carry_out(desk, "click", item.id, item.position) == "Done"
    assert item.holder == env.replicant.id
    assert carry_out(desk, "click", destination.id, destination.position) == "Success"
    assert carry_out(desk, "discard") == "Kept already, as it had ended"
    assert carry_out(desk, "keep") == "Skipped"  # nothing has been done in the next
    desk.close("stopped")
    (episode,) = desk.episodes.saved
    recording = rw.Recording.open(episode.path)
    assert recording.verify() and recording.outcome == "success"
    assert recording.metadata["locomotion"] == "browser" and recording.metadata["who"] == "me"
    play_again(recording)


def test_keys_arrows_and_hands_become_actions_and_the_buttons_change_the_episode(tmp_path):
    env, desk = desk_for(tmp_path, "tests/Roll-v0", 7, hands="right", max_seconds=30)
    assert carry_out(desk, "steer", -1, 0) == "Stopped"  # as no more is heard of the key
    assert env.replicant.position[0] == pytest.approx(-0.35, abs=0.08)
    assert carry_out(desk, "turn", 0.5) == "Done"
    assert env.replicant.heading == pytest.approx(0.5, abs=0.05)
    carry_out(desk, "reach", rw.Arm.right, (0.3, -0.2, 1.0))
    assert env.replicant.dynamic.body_parts[rw.BodyPart.right_hand][2] == pytest.approx(1.0, 0.02)
    assert "near nothing" in carry_out(desk, "grip", rw.Arm.right)
    assert "do not drive the left hand" in carry_out(desk, "grip", rw.Arm.left)
    for verb, notice in (("keep", "Kept"), ("discard", "Skipped"), ("reset", "Begun again")):
        assert carry_out(desk, verb) == notice
        carry_out(desk, "move", 0.25)
    desk.close("stopped")
    recordings = [rw.Recording.open(each.path) for each in desk.episodes.saved]
    assert [(each.episode.seed, each.outcome) for each in recordings] == [
        (7, "kept"),
        (9, "stopped"),
    ]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--first-seed 1", "needs --task"),
        ("--task fetch --instruction Go", "its own instruction"),
        ("--task fetch -o scene=room -o actions=discrete", "actions='control'"),
    ],
)
def test_the_command_refuses_what_it_would_ignore(options, words, capsys):
    assert main(["view", *options.split()]) == 1
    assert words in capsys.readouterr().err
