"""A user's extractor that does what the page tells it to, for the workers to import."""

import os
import re
import signal
import sys
import time
from decimal import Decimal


class Obedient:
    fields = ("pid", "echo")

    def extract(self, document, fields):
        order, _, argument = document.text.partition(" ")
        print("noise")
        if order == "raise":
            raise KeyError("two\nlines")
        if order == "exit":
            os._exit(7)
        if order == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if order == "sleep":
            time.sleep(float(argument))
        if order == "spin":
            print("spinning", file=sys.stderr, flush=True)
            re.match(r"(a+)+b", "a" * 99)
        if order == "set":
            return {"echo": {1}}
        loaded = sorted({"scrapy", "twisted", "lxml"} & sys.modules.keys())
        return {"pid": os.getpid(), "echo": document.text, "sum": Decimal("1.50"), "loaded": loaded}


class Unborn:
    def __init__(self):
        raise RuntimeError("no licence")

    def extract(self, document, fields):
        return fields


class Sizer:
    fields = ("size",)

    def extract(self, document, fields):
        return fields | {"size": len(document.body)}
