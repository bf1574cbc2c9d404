"""The host's side of a team drill. `hub` is the protocol, with no sockets; `server` and `host` do the I/O."""

from net.host.gate import SignedIn, SignIn, SignInError
from net.host.host import Host

__all__ = ["Host", "SignIn", "SignInError", "SignedIn"]
