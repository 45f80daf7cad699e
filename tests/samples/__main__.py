from rollwalk.demos import recorder
from rollwalk.storage import world_file
from samples import SAMPLES, sample_episode, sample_task_episode, sample_world

if not (path := SAMPLES / f"world_{world_file.FORMAT}.rw").exists():
    sample_world().save(path)
if not (path := SAMPLES / f"recording_{recorder.FORMAT}.mcap").exists():
    sample_episode(path)
if not (path := SAMPLES / f"task_{recorder.FORMAT}.mcap").exists():
    sample_task_episode(path)
