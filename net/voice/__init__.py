"""Speech in a team drill: its packets, who hears them, their coding and their record. No devices and no sockets."""
