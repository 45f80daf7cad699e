"""Takes the user's tasks to other processes, which Gymnasium's registry does not reach."""

from rollwalk.tasks import registry


class OwnTasks:
    """Those that are registered as it is made, and are not built in."""

    def __init__(self) -> None:
        self._factories = {
            id: factory
            for id, factory in registry._FACTORIES.items()
            if not id.startswith("rollwalk/")
        }

    def register(self) -> None:
        """Adds those that this process lacks."""
        for id, factory in self._factories.items():
            if id not in registry._FACTORIES:
                registry.register(id, factory)
