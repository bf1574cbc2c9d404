"""A real OpenLDAP on loopback, with a small school in it and a certificate authority of its own."""

import contextlib
import datetime
import ipaddress
import socket
import subprocess
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from tests.rigs.patience import find, require, wait_for

SCHOOL = "dc=example,dc=org"
PEOPLE, READER = f"ou=people,{SCHOOL}", f"cn=reader,{SCHOOL}"
INSTRUCTORS, TRAINEES, CADETS = (f"cn={name},{SCHOOL}" for name in ("instructors", "trainees", "cadets"))

_LISTED = {"teacher": "Directory Instructor", "Cadet1": "Directory Trainee", "cook": "In No Group", "twin": "Twin"}


def password_of(name):
    return f"{name.lower()}'s pässword"


class Slapd(NamedTuple):
    ldaps: str
    ldap: str
    ca_file: Path
    log: Path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextlib.contextmanager
def slapd(folder, *, address="127.0.0.1", expired=False, tls=True, strangers="read"):
    """`address` is the certificate's. Like many real ones, the server answers "success" to an empty password."""
    require("slapd", "slapadd")
    (folder / "data").mkdir(parents=True)
    ca_file, settings, log = write_certificates(folder, address, expired), folder / "slapd.conf", folder / "log"
    secured = f'TLSCertificateFile "{folder}/server.pem"\nTLSCertificateKeyFile "{folder}/server.key"\n'
    settings.write_text(
        "".join(f"include /etc/ldap/schema/{name}.schema\n" for name in ("core", "cosine", "nis", "inetorgperson"))
        + "modulepath /usr/lib/ldap\nmoduleload back_mdb\nallow bind_anon_dn\n"
        + (secured if tls else "")
        + f'database mdb\nsuffix "{SCHOOL}"\ndirectory "{folder}/data"\ndbnosync\n'
        + f"access to attrs=userPassword by * auth\naccess to * by users read by * {strangers}\n"
    )
    subprocess.run([find("slapadd"), "-f", settings], input=_school().encode(), check=True, capture_output=True)
    ports = free_port(), free_port()
    server = Slapd(f"ldaps://127.0.0.1:{ports[0]}", f"ldap://127.0.0.1:{ports[1]}", ca_file, log)
    command = [find("slapd"), "-f", settings, "-d", "stats", "-h", f"{server.ldap} {server.ldaps if tls else ''}"]
    with log.open("wb") as written, subprocess.Popen(command, stdout=written, stderr=written) as process:
        try:
            wait_for(lambda: process.poll() is not None or _listens(ports[1]), "slapd to start")
            assert process.poll() is None, log.read_text()
            yield server
        finally:
            process.kill()


def write_certificates(folder, address="127.0.0.1", expired=False):
    """Writes server.pem and server.key, and gives the file of the new authority that signed them."""
    authority, server = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    now, day, pem = datetime.datetime.now(), datetime.timedelta(days=2), serialization.Encoding.PEM

    def certificate(name, key, extension, until):
        subject, issuer = (x509.Name.from_rfc4514_string(f"CN={each}") for each in (name, "Test authority"))
        made = x509.CertificateBuilder(issuer, subject, key.public_key(), x509.random_serial_number(), now - 2 * day)
        return made.not_valid_after(until).add_extension(extension, True).sign(authority, hashes.SHA256())

    named = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))])
    own = certificate("Test authority", authority, x509.BasicConstraints(True, None), now + day)
    (folder / "ca.pem").write_bytes(own.public_bytes(pem))
    signed = certificate("Test directory", server, named, now - day if expired else now + day)
    (folder / "server.pem").write_bytes(signed.public_bytes(pem))
    key = server.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    (folder / "server.key").write_bytes(key)
    return folder / "ca.pem"


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _school():
    def person(dn, uid, name):
        return f"dn: {dn}\nobjectClass: inetOrgPerson\nuid: {uid}\ncn: {name}\nsn: x\nuserPassword: {password_of(uid)}"

    entries = [
        f"dn: {SCHOOL}\nobjectClass: domain\ndc: example",
        f"dn: {PEOPLE}\nobjectClass: organizationalUnit\nou: people",
        person(READER, "reader", "reader"),
        *(person(f"uid={uid},{PEOPLE}", uid, name) for uid, name in _LISTED.items()),
        person(f"cn=Other Twin,{PEOPLE}", "twin", "Other Twin"),
        person(rf"cn=Mate\, Chief (relief),{PEOPLE}", "mate", "Mate, Chief (relief)"),
        f"dn: {INSTRUCTORS}\nobjectClass: groupOfNames\nmember: uid=teacher,{PEOPLE}\n"
        rf"member: cn=Mate\, Chief (relief),{PEOPLE}",
        f"dn: {TRAINEES}\nobjectClass: groupOfUniqueNames\nuniqueMember: uid=Cadet1,{PEOPLE}",
        f"dn: {CADETS}\nobjectClass: posixGroup\ngidNumber: 100\nmemberUid: Cadet1",
    ]
    return "\n\n".join(entries) + "\n"
