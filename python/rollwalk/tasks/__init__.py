"""Tasks, and the environments that the usual reinforcement-learning libraries take."""

from rollwalk.tasks.arena import Arena
from rollwalk.tasks.built_in import Assist, Fetch, Navigate, Transport
from rollwalk.tasks.environment import Env
from rollwalk.tasks.evaluation import Evaluation, evaluate
from rollwalk.tasks.extras import parallel_env, sb3_env
from rollwalk.tasks.options import Options
from rollwalk.tasks.recording import RecordEpisodes, record_episode
from rollwalk.tasks.registry import register
from rollwalk.tasks.scripted_operator import ScriptedOperator
from rollwalk.tasks.task import ImpossibleTaskError, Task
from rollwalk.tasks.teleoperation import TaskSession
from rollwalk.tasks.vector import VectorEnv

__all__ = [
    "Arena",
    "Assist",
    "Env",
    "Evaluation",
    "Fetch",
    "ImpossibleTaskError",
    "Navigate",
    "Options",
    "RecordEpisodes",
    "ScriptedOperator",
    "Task",
    "TaskSession",
    "Transport",
    "VectorEnv",
    "evaluate",
    "parallel_env",
    "record_episode",
    "register",
    "sb3_env",
]
