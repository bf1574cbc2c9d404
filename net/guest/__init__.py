"""The guest's side of a team drill. A host may be a stranger, so nothing that it sends is taken on trust."""

from net.guest.feed import Guest

__all__ = ["Guest"]
