from rollwalk.storage import world_file
from samples import SAMPLES, sample_world

if not (path := SAMPLES / f"world_{world_file.FORMAT}.rw").exists():
    sample_world().save(path)
