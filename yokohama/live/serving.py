"""`serve`. It imports the services only when called, so `from yokohama import *` stays quick."""

from os import PathLike
from typing import Any

from yokohama.keywords import naming_keywords
from yokohama.schema import check_keys


@naming_keywords()
def serve(
    config: str | PathLike[str] | None = None,
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    broker: str | None = None,
    trust_proxy: str | None = None,
    **keywords: Any,
) -> None:
    """Serve rooms, or the contest in `config`, until Ctrl-C.

    The arguments are the options of `yokohama serve`. The other keywords are `bots`, `copies`,
    `out`, `seed`, `start_at`, `timeout`, `load_timeout`, `pace`, `isolate`, `memory_mb`, `sandbox`,
    `allow_read`, `allow_network` and `keep_output`.
    Raises InputError for a bad one, and RunError if the play cannot be stored.
    """
    from yokohama.live.options import RepositoryOptions
    from yokohama.live.services import run_services

    check_keys(keywords, RepositoryOptions)
    options = RepositoryOptions(config=config, **keywords)
    run_services(broker, options, has_engine=True, address=(host, port), trust_proxy=trust_proxy)
