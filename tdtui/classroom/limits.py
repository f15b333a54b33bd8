"""What one student, and one class, may take of the machine."""

from tdtui.worlds.world import World

SEATS, MOST_SEATS = 60, 200
LARGEST_TERMINAL = (240, 70)
LONGEST_NAME = 20
KEY_BYTES_A_SECOND = 4000

SPEED = 1000  # steps a second
JOURNEY_SECONDS = 10  # for a jump or a run-until
SEEDS = 100
JOB_SECONDS = 60  # for a run over many seeds
MEMORY_MB = 512
NICENESS = 5  # below the lecturer, but not starved by whatever else the machine does

SHARED_OUTCOMES = 500_000  # outcomes of a model, or steps of a recording: every student holds a copy


def too_large(world: World) -> str | None:
    size = len(world.outcomes.reward)
    if size <= SHARED_OUTCOMES:
        return None
    return f"{world.name} is too large for a class: it has {size:,} transitions, and the limit is {SHARED_OUTCOMES:,}"
