"""The seam between playing hands and removing their luck."""

from yokohama.poker.record import HandRecord

RAW = "raw"


class Estimator:
    """Decides what is taken off each hand's result. This one takes nothing off.

    What a subclass takes off must average zero, so that winnings keep their mean and vary less.
    An instance serves one heat, on one thread at a time.
    """

    name = RAW  # stored with the sums of each heat, and shown beside the figures
    explanation = "No luck was removed from the results."  # for the report

    def adjusted_net(self, record: HandRecord) -> tuple[float, ...] | None:
        """Each seat's net in chips, less its luck. None if there is nothing to take off."""
        return None
