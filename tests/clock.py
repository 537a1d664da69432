"""A clock that moves only when a test says so."""

from types import SimpleNamespace

from scrapy.settings import Settings

from crawlpolicy import Addon
from crawlpolicy.network.extension import Network


class FakeClock:
    def __init__(self):
        self._now = 1000.0
        self._timers = []

    def now(self):
        return self._now

    wall = now

    def call_later(self, seconds, callback):
        timer = SimpleNamespace(at=self._now + seconds + 0.001, callback=callback)
        timer.cancel = lambda: setattr(timer, "callback", None)
        self._timers.append(timer)
        return timer

    def advance(self, seconds):
        end = self._now + seconds
        while due := [timer for timer in self._timers if timer.at <= end]:
            timer = min(due, key=lambda timer: timer.at)
            self._timers = [each for each in self._timers if each is not timer]
            self._now = timer.at
            if timer.callback:
                timer.callback()
        self._now = end


def network_on(clock, **settings):
    settings = Settings(settings)
    Addon().update_settings(settings)
    return Network(settings, clock)
