"""Who somebody is: local passwords, the school's directory, and the delay after wrong tries."""
