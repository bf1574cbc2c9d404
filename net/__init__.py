"""Team drills: the wire format, the host and the guest; and the crowd server."""
