"""Signs a host's guests in against its records. Only `host --require-sign-in` loads this."""

from files.errors import InputError
from net.credentials import unpack_credentials
from net.host import SignedIn, SignInError
from net.wire import Hello, Role
from training.records import model
from training.records.access import NotAllowedError
from training.records.sign_in.accounts import identify
from vr_app.enrolment import Enrolment


class Doorkeeper:
    """A Host's `sign_in`."""

    def __init__(self, enrolment: Enrolment) -> None:
        if not enrolment.store.access.needs_sign_in:
            raise InputError(
                f"--require-sign-in: nobody can sign in to {enrolment.store.folder}, which has no passwords and no "
                'directory. Set them up with "musterdeck records password" or "musterdeck records directory".'
            )
        self._enrolment = enrolment

    def __call__(self, hello: Hello, role: Role) -> SignedIn:
        if not (credentials := unpack_credentials(hello.sign_in)):
            raise SignInError("This drill needs a sign-in. Join with its whole invitation, and --sign-in ID.")
        person, hosts_own = self._identify(*credentials), self._enrolment.person
        if role == "instructor" and person.role != model.Role.INSTRUCTOR:
            raise SignInError("This invitation is an instructor's. Ask for the trainees'.")
        if role == "trainee" and hosts_own and hosts_own.id == person.id:
            raise SignInError("You are in this drill already, at the host's computer.")
        return SignedIn(person.id, person.name)

    def _identify(self, user: str, password: str) -> model.Person:
        try:
            return identify(self._enrolment.store, user, password)
        except NotAllowedError as error:
            raise SignInError(str(error)) from error
        except InputError as error:  # its addresses and paths are for the host, who can mend them
            self._enrolment.notify(f"A guest could not sign in. {error}")
            raise SignInError(
                "The password is wrong, or cannot be checked now. The host has been told why, so ask there."
            ) from error
