"""What one student, and one class, may take of the machine."""

from tdtui.worlds.world import World

PORT = 2222  # for ssh
SEATS, MOST_SEATS = 60, 200
SPARE_SEATS = 10  # beyond a full class, for students who come back to a seat of their own
MOST_STUDENTS = 2000  # names in one class, present or not
MOST_VISITS = 200  # kept for each student
MOST_ANSWERS = 1000
KEPT_RUNS = 3
KEPT_STEPS = 200  # that a student has paused at on their own, and so may not be asked about

LARGEST_TERMINAL = (240, 70)
LONGEST_NAME = 40
LONGEST_ANSWER = 40
KEY_BYTES_A_SECOND = 4000

SPEED = 1000  # steps a second
SEEK_SECONDS = 10  # for a jump or a run-until
SEEDS = 100
JOB_SECONDS = 60  # for a run over many seeds
MEMORY_MB = 512
RUN_BYTES = 32_000_000  # of a student's run, as the server keeps it
SHARED_NICENESS, NICENESS = 2, 19  # the lecturer comes first, then the followers, then those on their own

SHARED_OUTCOMES = 500_000  # outcomes of a model, or steps of a recording: every screen holds a copy


def too_large(world: World) -> str | None:
    size = len(world.outcomes.reward)
    if size <= SHARED_OUTCOMES:
        return None
    return f"{world.name} is too large for a class: it has {size:,} transitions, and the limit is {SHARED_OUTCOMES:,}"
