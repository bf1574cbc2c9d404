import dataclasses
import sys
import textwrap

import pytest

from files.errors import InputError
from net.invitation import Invitation, fingerprint_of, make_secret, read_invitation, write_invitation

INVITATION = Invitation("192.0.2.7", 40123, "trainee", fingerprint_of(b"certificate"), make_secret())
TEXT = str(INVITATION)


@pytest.mark.parametrize(
    "given",
    [TEXT, f'  "{TEXT}"\r\n', f"Join us at <{TEXT}> today", TEXT.upper(), "\n".join(textwrap.wrap(TEXT, 40))],
    ids=["plain", "quoted", "in a letter", "capitals", "wrapped"],
)
def test_an_invitation_is_read_as_it_is_pasted(given):
    assert read_invitation(given) == INVITATION


def test_an_ipv6_address_is_kept():
    invitation = dataclasses.replace(INVITATION, address="2001:db8::7")
    assert read_invitation(str(invitation)).url == "wss://[2001:db8::7]:40123/"


def test_its_file_is_private_and_is_found_by_its_folder(tmp_path):
    write_invitation(path := tmp_path / "invitation.txt", INVITATION)
    assert sys.platform == "win32" or path.stat().st_mode & 0o077 == 0
    assert read_invitation(str(path)) == read_invitation(str(tmp_path)) == INVITATION


@pytest.mark.parametrize(
    ("given", "told"),
    [
        (TEXT[:-1], "cut short"),
        (TEXT.replace("40123", "99999"), "mistyped"),
        (TEXT.replace("/1/", "/2/"), "Upgrade"),
        (TEXT.replace("192.0.2.7", "a..b"), "mistyped"),
        ("x" * 5000, "neither an invitation nor a file"),
    ],
    ids=["short", "port", "newer", "address", "other"],
)
def test_a_damaged_invitation_is_explained(given, told):
    with pytest.raises(InputError, match=told):
        read_invitation(given)


def test_it_pins_one_certificate_and_keeps_its_secret_out_of_tracebacks():
    assert INVITATION.pins(b"certificate")
    assert not INVITATION.pins(b"another")
    assert INVITATION.secret not in repr(INVITATION)
