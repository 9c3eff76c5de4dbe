"""This module spares a process the cost of asking the system for the same memory again and again."""


def reuse_freed_memory() -> None:
    """Make the C library keep the memory of freed arrays for the next ones.

    On Linux it keeps about twice the largest block that has been freed so far, and gives the rest back to the system.
    A fit makes many arrays, and can spend a third of its time getting that memory again. This block is never touched.
    """
    bytes(16 * 1024**2)
