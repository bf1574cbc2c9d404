import pytest

from tests.net.host.hosting import Table, first_snapshot, small_drill


@pytest.fixture(scope="session")
def scenario(tmp_path_factory):
    return small_drill(tmp_path_factory.mktemp("ship"))


@pytest.fixture(scope="session")
def snapshot(scenario):
    return first_snapshot(scenario)


@pytest.fixture
def table(scenario, snapshot):
    return Table(scenario, snapshot)
