"""Frames made from the manual alone, sound and spoilt."""


def crc_as_documented(data):
    crc = 0xFFFF
    for byte in data:
        crc ^= byte << 8
        for _ in range(8):
            crc = (crc << 1 ^ (0x1021 if crc & 0x8000 else 0)) & 0xFFFF
    return crc


def frame_as_documented(body):
    wire = bytearray([0, 0, *body, *crc_as_documented(body).to_bytes(2, "big"), 0])
    for at in range(1, len(wire) - 1):
        wire[at] = wire[at] or wire.index(0, at + 1) - at
    return bytes(wire)


def spoilt_frame(frame, chance):
    """Mostly spoilt under a CRC that holds, so that the damage reaches whatever reads the message."""
    body, at = bytearray(frame[1:-1]), 0
    while at < len(body):
        body[at], at = 0, at + body[at]
    body = body[1:-2]
    at = chance.randrange(len(body))
    match chance.randrange(8):
        case 0:
            return chance.choice((frame * 2, frame[at:], frame[: at + 2], chance.randbytes(40)))
        case 1:
            return frame[: at + 1] + chance.randbytes(1) + frame[at + 2 :]
        case 2:
            del body[at:]
        case 3:
            body += chance.randbytes(chance.randrange(1, 14))
        case _:
            body[at] = chance.choice((0, 1, 0x80, 0xFF, chance.randrange(256), body[at] ^ 1 << chance.randrange(8)))
    return frame_as_documented(body)
