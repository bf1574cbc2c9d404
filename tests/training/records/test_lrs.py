import dataclasses
import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from files.errors import InputError
from tests.rigs.lrs import RecordStore, serving
from tests.rigs.patience import require
from tests.training.records.commands import records
from training.records.export.lrs import Lrs, parse_endpoint
from training.records.export.xapi import choose_lrs, send, statements
from training.records.model import Amendment, Attempt, Kind, Person, Role
from training.records.store import open_store


def file_attempts(store, count):
    with store.writing():
        for seed in range(count):
            store.attempts.add(
                Attempt(person="t", scenario="s", scenario_hash="h", seed=seed, version="1", passed=False)
            )


def override_first(store):
    first = store.attempts.all()[0].id
    store.attempts.amend(Amendment(attempt=first, kind=Kind.OVERRIDE, author="i", text="Fault", passed=True))
    return statements(store)[first]


def ids(store):
    return {each["id"] for told in statements(store).values() for each in told}


@pytest.fixture
def store(tmp_path):
    with open_store(tmp_path / "store") as store:
        store.people.put([Person("t", "Trainee"), Person("i", "Instructor", Role.INSTRUCTOR)])
        file_attempts(store, 4)
        yield store


@pytest.fixture
def server():
    with serving(server := RecordStore()) as endpoint:
        server.lrs = Lrs(endpoint)
        yield server


def test_statements_go_in_batches_and_only_once(store, server):
    file_attempts(store, 56)
    assert send(store, server.lrs).delivered == 60
    assert send(store, server.lrs).delivered == 0
    assert list(map(len, server.requests)) == [50, 10]
    assert set(server.statements) == ids(store)


@pytest.mark.parametrize("repeat", [200, 204, 409])
@pytest.mark.parametrize("mishap", ["lose_reply", "store_half_and_fail"])
def test_a_retry_loses_and_repeats_nothing_however_a_known_id_is_answered(store, server, repeat, mishap):
    server.repeat, server.mishaps = repeat, [getattr(server, mishap)]
    failed = send(store, server.lrs)
    assert (failed.delivered, failed.waiting, bool(failed.offline)) == (0, 4, True)
    file_attempts(store, 1)
    assert send(store, server.lrs).waiting == 0
    assert set(server.statements) == ids(store)


def test_what_a_reply_leaves_out_is_sent_again(store, server):
    server.mishaps = [server.store_half]
    assert send(store, server.lrs).delivered == 4
    assert set(server.statements) == ids(store)


def test_a_name_mended_after_a_lost_reply_makes_no_second_statement(store, server):
    server.mishaps = [server.lose_reply]
    send(store, server.lrs)
    store.people.put([Person("t", "Renamed")])
    assert send(store, server.lrs).waiting == 0
    assert [each["actor"]["name"] for each in server.standing] == ["Trainee"] * 4


def test_two_senders_at_once_store_each_statement_once(store, server):
    server.repeat = 409
    with open_store(store.folder) as again, ThreadPoolExecutor() as pool:
        assert [each.waiting for each in pool.map(send, (store, again), [server.lrs] * 2)] == [0, 0]
    assert set(server.statements) == ids(store)


def test_an_override_replaces_a_result_that_was_delivered(store, server):
    send(store, server.lrs)
    override_first(store)
    assert send(store, server.lrs).delivered == 2
    assert [each["result"]["success"] for each in server.standing] == [False, False, False, True]


def test_a_refused_voiding_holds_back_its_replacement_and_nothing_else(store, server):
    _, void, replacement = override_first(store)
    server.refuses = lambda statement: statement["id"] == void["id"]
    delivery = send(store, server.lrs)
    assert (delivery.delivered, delivery.waiting, len(server.standing)) == (4, 2, 4)
    assert "400 a statement is  faulty" in str(delivery)
    server.refuses = lambda _: False
    assert send(store, server.lrs).waiting == 0
    assert replacement in server.standing


@pytest.mark.parametrize("reply", [(503, ""), (429, ""), (200, "[", ("Content-Length", 99))])
def test_a_busy_store_leaves_the_queue_as_it_is(store, server, reply):
    server.mishaps = [lambda _: reply]
    assert (send(store, server.lrs).waiting, len(server.requests)) == (4, 1)


@pytest.mark.parametrize("listening", [False, True])
def test_a_store_that_is_down_or_silent_leaves_them_queued(store, listening):
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listening:
            port.listen()
        delivery = send(store, Lrs(f"http://127.0.0.1:{port.getsockname()[1]}/", timeout=0.1))
    assert delivery.waiting == 4
    assert "out of reach" in str(delivery)


@pytest.mark.parametrize("reply", [(200, "<html>Welcome to the port's Wi-Fi"), (404, "")])
def test_another_kind_of_server_is_not_taken_for_a_delivery(store, server, reply):
    server.mishaps = [lambda _: reply]
    with pytest.raises(InputError, match="does not answer as a learning record store"):
        send(store, server.lrs)
    assert send(store, server.lrs).delivered == 4


@pytest.mark.parametrize("status", [302, 307])
def test_no_redirect_is_followed(store, server, status):
    with serving(other := RecordStore()) as elsewhere:
        server.mishaps = [lambda _: (status, "", ("Location", f"{elsewhere}statements"))]
        with pytest.raises(InputError, match="redirects to"):
            send(store, dataclasses.replace(server.lrs, user="key", password="secret"))
    assert other.requests == []


def test_https_needs_a_trusted_certificate_for_that_very_host(store, tmp_path):
    require("openssl")
    key, certificate, context = tmp_path / "key.pem", tmp_path / "ca.pem", ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    request = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=LRS -addext"
    arguments = [*request.split(), "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate]
    subprocess.run(["openssl", *arguments], check=True, capture_output=True)
    context.load_cert_chain(certificate, key)
    with serving(server := RecordStore(), context) as endpoint:
        for lrs in (Lrs(endpoint), Lrs(endpoint.replace("127.0.0.1", "localhost"), ca_file=certificate)):
            with pytest.raises(InputError, match="certificate is not trusted"):
                send(store, lrs)
        assert server.requests == []
        certificate.write_text(f"Skolens nøkkel\n{certificate.read_text()}", encoding="utf-16", newline="\r\n")
        assert send(store, Lrs(endpoint, ca_file=certificate)).delivered == 4


def test_an_empty_ca_file_does_not_fall_back_on_the_systems_authorities(store, server, tmp_path):
    (tmp_path / "ca.pem").touch()
    with pytest.raises(InputError, match="holds no certificate"):
        choose_lrs(store, server.lrs.endpoint, ca_file=tmp_path / "ca.pem")


def test_an_address_is_read_as_people_paste_it():
    typed = ["https://lrs.example.org/xAPI", " HTTPS://LRS.example.org:443/xAPI/statements/ "]
    assert set(map(parse_endpoint, typed)) == {"https://lrs.example.org/xAPI/"}


@pytest.mark.parametrize(
    "address",
    [
        "http://lrs.example.org",
        "https://key:secret@example.org",
        "example.org",
        "https://a..b",
        "https://a:x",
        "file:/a",
    ],
)
def test_an_unsafe_or_broken_address_is_refused_and_not_repeated(address):
    with pytest.raises(InputError, match="The address") as raised:
        parse_endpoint(address)
    assert "secret" not in str(raised.value)


def test_another_address_does_not_inherit_the_user(store):
    choose_lrs(store, "https://one.example.org", "key")
    assert [choose_lrs(store, each).user for each in (None, "https://one.example.org/", "https://two.example.org")] == [
        "key",
        "key",
        "",
    ]


def test_the_command_queues_at_sea_and_delivers_in_port(store, server, tmp_path):
    file = tmp_path / "password.txt"

    def run(*arguments, password="pässword"):
        environment = {"MUSTERDECK_LRS_PASSWORD": password, "MUSTERDECK_LRS_PASSWORD_FILE": str(file)}
        return records("send", *arguments, "--store", store.folder, **environment)

    server.login, server.mishaps = "key:pässword", [server.lose_reply]
    at_sea = run(server.lrs.endpoint, "--lrs-user", "key")
    assert (at_sea.returncode, "Still queued: 4" in at_sea.stdout) == (1, True)
    wrong = run(password="wrong")
    assert (wrong.returncode, "refuses access" in wrong.stderr) == (2, True)
    file.write_bytes("pässword\r\n".encode("utf-8-sig"))
    assert run(password="").returncode == 0
    assert set(server.statements) == ids(store)
    assert "pässword".encode() not in store.database.path.read_bytes()
