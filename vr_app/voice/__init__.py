"""Talk in a team drill. The `handset` sends what the `microphone` takes in, and `hearing` plays what comes."""
