"""An S3 bucket on loopback, served by moto."""

import os
import re
from urllib.request import ProxyHandler, Request, build_opener


class Bucket:
    #: With these, boto3 looks for credentials nowhere else.
    environment = {
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
    }

    def __init__(self, name):
        from moto.moto_server.threaded_moto_server import ThreadedMotoServer

        self._name = name
        self._server = ThreadedMotoServer("127.0.0.1", 0, verbose=False)
        self._server.start()
        self.url = "http://{}:{}".format(*self._server.get_host_and_port())
        self._ask("", "PUT")

    def read(self, prefix):
        """The objects whose keys begin so, one after the other."""
        keys = re.findall("<Key>(.*?)</Key>", self._ask(f"?prefix={prefix}"))
        return "".join(self._ask(f"/{key.replace('+', '%2B')}") for key in keys)

    def _ask(self, path, method="GET"):
        # moto checks no signature, but wants one.
        headers = {"Authorization": "AWS4-HMAC-SHA256 Credential=test/0/us-east-1/s3/aws4_request"}
        request = Request(f"{self.url}/{self._name}{path}", headers=headers, method=method)
        with build_opener(ProxyHandler({})).open(request) as answer:
            return answer.read().decode()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self._server.stop()
