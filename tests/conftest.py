import pytest

QUICK_FOLDERS = "files", "firmware", "haptics", "input", "net", "sim"


def pytest_collection_modifyitems(items):
    """The quick files come last, so that parallel workers finish together."""
    items.sort(key=lambda item: item.nodeid.startswith(tuple(f"tests/{folder}/" for folder in QUICK_FOLDERS)))


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    """No test reads or writes what belongs to the user who runs it."""
    folder = tmp_path_factory.mktemp("data")
    monkeypatch.setenv("MUSTERDECK_DATA", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _no_system_bus(data_folder, monkeypatch):
    """No test reaches this computer's Bluetooth. The BlueZ rig puts its own bus in the place of this missing one."""
    monkeypatch.setenv("DBUS_SYSTEM_BUS_ADDRESS", f"unix:path={data_folder / 'no-bus'}")


@pytest.fixture(autouse=True)
def _no_loudspeakers(monkeypatch):
    """No test sounds an alarm in the room. OpenAL mixes as usual, for a device that plays nothing."""
    monkeypatch.setenv("ALSOFT_DRIVERS", "null")
