"""What has been seen of a life's state, which decides whether its hands count as independent."""

from msgspec import Struct


class Memory(Struct):
    remembers: bool = False  # its state has changed, cannot be seen, or was drawn at random
    is_stateless: bool = False  # it promises that no move depends on an earlier hand
    birth: str = ""  # a hash of its state as it was made, which should be the same in every life
    looks: int = 0  # how many times its state has been looked at
    uses_rng: bool = False  # it has drawn from its `rng`, other than from a shared stream
    uses_global_random: bool = False  # it has drawn from `random` or `numpy.random`
    loading_seconds: float = 0.0  # to import and construct it, shared functions aside
