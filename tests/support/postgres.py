"""A PostgreSQL server of the tests' own, on a free loopback port."""

import os
import secrets
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg

from tests.support.programs import free_port, require


class Postgres:
    def __init__(self, folder, is_durable):
        self.port = free_port()
        self.password = secrets.token_hex(8)
        self._folder = Path(folder)
        self._pg_ctl = require("pg_ctl", "postgresql")
        # The server refuses to run as root.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._options = f"-h 127.0.0.1 -p {self.port} -k '' {'' if is_durable else '-F'}"

    def url(self, database):
        return f"postgresql://foodwatch:{self.password}@127.0.0.1:{self.port}/{database}"

    def execute(self, statement, database="postgres"):
        with psycopg.connect(self.url(database), autocommit=True) as connection:
            connection.execute(statement)

    def initialise(self):
        password_file = self._folder / "password"
        password_file.write_text(self.password)
        if self._user:
            shutil.chown(self._folder, self._user)
            shutil.chown(password_file, self._user)
        options = f"-U foodwatch -A scram-sha-256 --pwfile={password_file} -E UTF8 --no-locale -N"
        self._control("initdb", "-o", options)

    def start(self):
        self._control("start", "-w", "-l", self._folder / "log", "-o", self._options)

    def stop(self):
        """As abruptly as a crash."""
        self._control("stop", "-m", "immediate")

    def _control(self, *arguments):
        command = [self._pg_ctl, "-D", self._folder / "data", *arguments]
        subprocess.run(command, check=True, capture_output=True, user=self._user, cwd=self._folder)


@contextmanager
def running_postgres(is_durable=False):
    with tempfile.TemporaryDirectory(prefix="foodwatch-postgres-") as folder:
        server = Postgres(folder, is_durable)
        server.initialise()
        server.start()
        try:
            yield server
        finally:
            server.stop()
