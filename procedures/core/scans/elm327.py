"""Codes in an ELM327's raw replies to modes 03 (stored), 07 (pending) and 0A (permanent)."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from procedures.core.scans.text import BadScan

_REPLIES = (0x43, 0x47, 0x4A)
_PADDING = (0x00, 0x55, 0xAA, 0xCC, 0xFF)
_OLD_FRAME = 7

_CHATTER = re.compile(r"^(?:.*>(?: ?0[37A]\b)?|.*SEARCHING\.*|BUS INIT[:. ]*(?:OK)?|.*\b(?:RX|RECV|RESPONSE)\b:?)")
_BYTES = r"(?P<data>(?: ?[0-9A-F]{2})+)"
_WITH_CAN_HEADER = re.compile(rf"(?P<sender>7[0-9A-F]{{2}}|18 ?DA ?F1 ?[0-9A-F]{{2}})(?: [0-8](?= ))?{_BYTES}")
_NUMBERED = re.compile(rf"(?P<index>[0-9A-F]) ?:{_BYTES}")
_BARE = re.compile(_BYTES)


@dataclass
class _CanReply:
    """A reply that may span frames. Without headers, its length is on a line that is easily left out of a paste."""

    line: int
    data: bytearray = field(default_factory=bytearray)
    frames: int = 1
    is_in_order: bool = True

    def extend(self, index: int, data: bytes) -> None:
        self.is_in_order &= index == self.frames % 16
        self.frames += 1
        self.data += data

    def codes(self) -> list[str]:
        if len(self.data) < 2 or self.data[0] not in _REPLIES:
            return []
        end = 2 + 2 * self.data[1]
        if len(self.data) < end or not self.is_in_order:
            raise BadScan(
                f"The reply on line {self.line + 1} is cut short or out of order, so codes would be missed. "
                "Copy all of it, or read the codes again with headers on (ATH1)."
            )
        return _codes(bytes(self.data[2:end]))


def codes_by_line(lines: list[str]) -> dict[int, list[str]]:
    """A reply of several frames counts for the line it starts on."""
    found: dict[int, list[str]] = {}
    replies: list[_CanReply] = []
    latest: dict[str, _CanReply] = {}
    for number, line in enumerate(lines):
        line = _CHATTER.sub("", " ".join(line.upper().rstrip("> \t").split())).strip()
        if frame := _can_frame(line):
            sender, index, data = frame
            if index is None or (index == 0 and not (sender in latest and latest[sender].frames % 16 == 0)):
                latest[sender] = _CanReply(number, bytearray(data))
                replies.append(latest[sender])
            elif sender in latest:
                latest[sender].extend(index, data)
        elif _BARE.fullmatch(line):
            found[number] = _whole_reply(bytes.fromhex(line), is_spaced=" " in line)
    return found | {reply.line: reply.codes() for reply in replies}


def _can_frame(line: str) -> tuple[str, int | None, bytes] | None:
    """The sender, the frame's place in its reply (None for a first frame with a header), and its data."""
    if numbered := _NUMBERED.fullmatch(line):
        return "", int(numbered["index"], 16), bytes.fromhex(numbered["data"])
    if not (headed := _WITH_CAN_HEADER.fullmatch(line)):
        return None
    sender, data = headed["sender"], bytes.fromhex(headed["data"])
    kind, count = divmod(data[0], 16)
    if kind == 0:
        return sender, None, data[1 : 1 + count]
    if kind == 1:
        return sender, None, data[2:]
    return (sender, count, data[1:]) if kind == 2 else None


def _whole_reply(data: bytes, *, is_spaced: bool) -> list[str]:
    if _has_old_header(data):
        return _codes(data[4 : 3 + _OLD_FRAME] if len(data) > 2 + _OLD_FRAME else data[4:])
    if data[0] not in _REPLIES:
        return []
    # Older protocols send three codes a frame and no count, so their frames are odd in length and CAN's are even.
    if len(data) % _OLD_FRAME == 0 and set(data[::_OLD_FRAME]) == {data[0]}:
        return [code for at in range(0, len(data), _OLD_FRAME) for code in _codes(data[at + 1 : at + _OLD_FRAME])]
    if len(data) % 2:
        return _codes(data[1:]) if is_spaced and len(data) < _OLD_FRAME else []
    try:
        return list(_counted(data))
    except BadScan:
        # So short, or without spaces, it is more likely some other number than a damaged reply.
        if is_spaced and len(data) > 2:
            raise
        return []


def _has_old_header(data: bytes) -> bool:
    if not 5 <= len(data) <= 4 + _OLD_FRAME or data[3] not in _REPLIES:
        return False
    return data[:2] in (b"\x48\x6b", b"\x41\x6b") or (data[0] & 0xC0 == 0x80 and data[1] == 0xF1)


def _counted(data: bytes) -> Iterator[str]:
    """One CAN reply, or several modules' replies run together."""
    at = 0
    while at < len(data) and data[at] in _REPLIES:
        end = at + 2 + 2 * data[at + 1]
        yield from _codes(data[at + 2 : end])
        at = end
    if at > len(data) or any(byte not in _PADDING for byte in data[at:]):
        raise BadScan(f'The reply that starts "{data[:4].hex(" ").upper()}" does not hold as many codes as it counts.')


def _codes(data: bytes) -> list[str]:
    pairs = zip(data[::2], data[1::2], strict=False)
    return [f"{'PCBU'[first >> 6]}{first & 0x3F:02X}{second:02X}" for first, second in pairs if first or second]
