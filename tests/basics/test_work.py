import threading
import time

from tablegen.basics.work import in_threads


def test_a_caller_that_stops_early_leaves_nothing_running():
    before = set(threading.enumerate())
    for result in in_threads(lambda n: time.sleep(0.02 * n) or n, range(100), 3, "Work"):
        if result == 1:
            break
    assert set(threading.enumerate()) <= before
