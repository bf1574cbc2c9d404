"""Against a real slapd."""

import dataclasses
import socket
import ssl

import pytest

from files.errors import InputError
from tests.rigs.patience import wait_for
from tests.rigs.slapd import (
    CADETS,
    INSTRUCTORS,
    PEOPLE,
    READER,
    TRAINEES,
    free_port,
    password_of,
    slapd,
    write_certificates,
)
from training.records.sign_in import ldap
from training.records.sign_in.directory import Directory, DirectoryError, read_authorities
from training.records.sign_in.ldap import check, look_up

EITHER_WAY = pytest.mark.parametrize("way", ["ldaps", "ldap"])


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with slapd(tmp_path_factory.mktemp("slapd")) as running:
        yield running


def directory_at(server, way="ldaps", **changes):
    usual = Directory(getattr(server, way), PEOPLE, INSTRUCTORS, TRAINEES, authorities=read_authorities(server.ca_file))
    return dataclasses.replace(usual, **changes)


def rightly(directory, name):
    return look_up(directory, name, password_of(name))


def binds_seen_by(server):
    wait_for(lambda: server.log.read_text().count(" closed") >= 2, "slapd to log the rig's visit and ours")
    return server.log.read_text().count(" BIND ")


@EITHER_WAY
def test_roles_come_from_groups_and_the_id_is_spelt_as_the_directory_spells_it(server, way):
    directory = directory_at(server, way)
    assert rightly(directory, "teacher") == ("teacher", "Directory Instructor", "instructor")
    assert rightly(directory, "CADET1") == ("Cadet1", "Directory Trainee", "trainee")
    assert rightly(directory, "mate") == ("mate", "Mate, Chief (relief)", "instructor")
    assert rightly(directory, "cook").role is None
    assert rightly(directory_at(server, way, trainees=None), "cook").role == "trainee"
    assert rightly(directory_at(server, way, trainees=CADETS), "cadet1").role == "trainee"


@pytest.mark.parametrize("bind_as", [None, f"uid={{id}},{PEOPLE}"])
def test_wrong_and_empty_passwords_and_names_that_are_patterns_never_get_in(server, bind_as):
    directory, right = directory_at(server, bind_as=bind_as), password_of("teacher")
    for password in ("wrong", "", " ", "\0", "\u00ad", right + "\0", "\ud800"):
        assert look_up(directory, "teacher", password) is None
    for name in ("", "*", "teach*", "teacher)(uid=*", r"\74eacher", "teacher\0", "teach\uff0a", f"teacher,{PEOPLE}"):
        assert look_up(directory, name, right) is None
    assert rightly(directory, "nobody") is None
    assert rightly(directory, "twin") is None
    assert rightly(directory, "teacher")


def test_a_directory_that_is_closed_to_strangers_is_searched_by_a_reader_or_by_the_person(tmp_path):
    with slapd(tmp_path, strangers="auth") as server:
        with pytest.raises(DirectoryError, match="--reader"):
            check(directory_at(server))
        with pytest.raises(DirectoryError, match="refuses the reader"):
            check(directory_at(server, reader=READER, reader_password="wrong"))
        for way in ({"reader": READER, "reader_password": password_of("reader")}, {"bind_as": f"uid={{id}},{PEOPLE}"}):
            check(directory_at(server, **way))
            assert rightly(directory_at(server, **way), "teacher").role == "instructor"
            assert look_up(directory_at(server, **way), "teacher", "wrong") is None


def test_a_mistyped_group_is_an_error_and_demotes_nobody(server):
    with pytest.raises(DirectoryError, match="shows no cn=teachers"):
        rightly(directory_at(server, instructors="cn=teachers,dc=example,dc=org"), "teacher")


@EITHER_WAY
@pytest.mark.parametrize(
    ("fault", "told"), [({"address": "127.0.0.2"}, "mismatch"), ({"expired": True}, "expired"), ({}, "issuer")]
)
def test_a_bad_certificate_is_refused_before_any_password_is_sent(tmp_path, way, fault, told):
    with slapd(tmp_path, **fault) as server:
        trusted = {} if fault else {"authorities": None}
        with pytest.raises(DirectoryError, match=f"cannot be trusted.*{told}"):
            rightly(directory_at(server, way, **trusted), "teacher")
        assert binds_seen_by(server) == 0


def test_a_certificate_from_another_authority_of_the_same_name_is_refused(server, tmp_path):
    with pytest.raises(DirectoryError, match="cannot be trusted"):
        rightly(directory_at(server, authorities=read_authorities(write_certificates(tmp_path))), "teacher")


def test_a_server_without_tls_is_sent_no_password(tmp_path):
    with slapd(tmp_path, tls=False) as server:
        with pytest.raises(DirectoryError, match="does not offer TLS"):
            rightly(directory_at(server, "ldap"), "teacher")
        assert binds_seen_by(server) == 0


@EITHER_WAY
def test_a_server_that_is_down_or_silent_is_not_taken_for_a_wrong_password(server, way, monkeypatch):
    monkeypatch.setattr(ldap, "PATIENCE", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        for port in (free_port(), silent.getsockname()[1]):
            with pytest.raises(DirectoryError, match="does not answer"):
                rightly(directory_at(server, url=f"{way}://127.0.0.1:{port}"), "teacher")


def test_an_authority_is_read_as_windows_saves_it_and_a_key_beside_it_is_left_out(tmp_path):
    pem, saved = write_certificates(tmp_path).read_text(), tmp_path / "saved.cer"
    key = (tmp_path / "server.key").read_text()
    for data in (ssl.PEM_cert_to_DER_cert(pem), pem.replace("\n", "\r\n").encode("utf-16"), (key + pem).encode()):
        saved.write_bytes(data)
        assert read_authorities(saved) == pem
    with pytest.raises(InputError, match="holds no certificate"):
        read_authorities(tmp_path / "server.key")


@pytest.mark.parametrize("url", ["example.org", "https://example.org", "ldaps://", "ldaps://a:b", "ldap://a:b@c"])
def test_an_address_that_is_not_a_directory_s_is_refused(url):
    with pytest.raises(InputError, match="must be ldaps://"):
        Directory(url, PEOPLE, INSTRUCTORS)
