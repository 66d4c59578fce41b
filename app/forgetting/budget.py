"""How much work elimination may do. It is counted in steps, so that every machine stops at the same place."""

import math
import time


class Budget:
    """A step is one look at one part of one clause. The time limit is only a safeguard."""

    def __init__(self, steps: float = math.inf, seconds: float = math.inf) -> None:
        self._steps, self._seconds = steps, seconds
        self._started = time.monotonic()
        self.spent = 0
        self.timed_out = False

    def is_spent(self, share: float = 1) -> bool:
        """Whether that share of the budget has been spent."""
        if self.spent > share * self._steps:
            return True
        is_late = time.monotonic() - self._started > share * self._seconds
        self.timed_out |= is_late
        return is_late
