"""Alarms on Linux and macOS, where the operating system has interval timers."""

import signal

from pellucid.host.interrupts import Handler

_SECONDS_WHEN_HURRIED = 0.0002


class Alarm:
    """The regular rings count processor time, so they wake no program that is waiting."""

    def __init__(self, handler: Handler) -> None:
        self._handler = handler
        self._before = {each: signal.getsignal(each) for each in (signal.SIGPROF, signal.SIGALRM)}
        self._profiling = signal.getitimer(signal.ITIMER_PROF)
        self._was_hurried = False

    def start(self, seconds: float) -> None:
        signal.signal(signal.SIGPROF, self._handler)
        signal.setitimer(signal.ITIMER_PROF, seconds, seconds)

    def hurry(self) -> None:
        self._was_hurried = True
        signal.signal(signal.SIGALRM, self._handler)
        signal.setitimer(signal.ITIMER_REAL, _SECONDS_WHEN_HURRIED)

    def stop(self) -> None:
        signal.setitimer(signal.ITIMER_PROF, *self._profiling)
        signal.signal(signal.SIGPROF, self._before[signal.SIGPROF])
        if self._was_hurried:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._before[signal.SIGALRM])
