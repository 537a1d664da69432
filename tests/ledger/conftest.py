from tests.store.conftest import join, state

__all__ = ["join", "state"]
