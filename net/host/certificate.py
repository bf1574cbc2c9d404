"""A certificate for one drill. Nobody vouches for it: the invitation holds its fingerprint."""

import datetime
import secrets
import ssl
import tempfile
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import NameOID

from files.errors import InputError
from net.invitation import fingerprint_of

_LIFE = datetime.timedelta(days=30)


def make_certificate() -> tuple[ssl.SSLContext, str]:
    """A server's context with a new key, and the certificate's fingerprint."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.datetime.now(datetime.UTC)
    name = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, "Musterdeck host")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
    certificate = builder.not_valid_before(now - _LIFE).not_valid_after(now + _LIFE).sign(key, hashes.SHA256())

    # `ssl` loads a key only from a file, so it lies there for a moment, under a password that is never written.
    password, pem = secrets.token_hex(32).encode(), serialization.Encoding.PEM
    locked = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.BestAvailableEncryption(password))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.minimum_version, context.num_tickets = ssl.TLSVersion.TLSv1_3, 0
    try:
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # a virus scanner may hold it
            (path := Path(folder, "host.pem")).write_bytes(locked + certificate.public_bytes(pem))
            context.load_cert_chain(path, password=password)
    except OSError as error:
        raise InputError(f"The host's certificate cannot be made: {error}. Free the temporary folder.") from error
    return context, fingerprint_of(certificate.public_bytes(serialization.Encoding.DER))
