import pytest

from tests.support.airflow import Airflow


@pytest.fixture(scope="session")
def airflow(tmp_path_factory):
    return Airflow(tmp_path_factory.mktemp("airflow"))
