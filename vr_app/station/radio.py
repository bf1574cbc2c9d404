"""Talk at the station: the key to talk, and the Radio tab."""

from net.voice.rules import NEARBY, PUBLIC_ADDRESS, RADIO_CHANNELS
from sim.snapshot import PersonState
from vr_app.station.fields import choice, remark
from vr_app.station.session import Session
from vr_app.station.station import Station
from vr_app.station.toolkit import imgui
from vr_app.voice.handset import Handset
from vr_app.voice.intercom import Intercom, channel_words, speaker_words

_ON_AIR = imgui.ImVec4(1.0, 0.45, 0.4, 1.0)


def work_radio_key(session: Session) -> None:
    """Call it each frame, before the tabs. The key works whichever of them is open."""
    if (intercom := session.intercom) and (handset := intercom.handset):
        held = imgui.is_key_down(imgui.Key.b) and not imgui.get_io().want_text_input
        handset.snapshot = session.snapshot
        handset.keyed, intercom.pressed = intercom.pressed or (handset.tuned if held else None), None


class Radio:
    title = "Radio"

    def is_offered(self, station: Station) -> bool:
        return station.session is not None and station.session.intercom is not None

    def draw(self, station: Station) -> None:
        if (session := station.session) is None or (intercom := session.intercom) is None:
            return
        if intercom.handset:
            _offer_talk(intercom, intercom.handset, intercom.handset.channels(session.snapshot))
        if intercom.handset is None or intercom.handset.avatar is None:
            _offer_listening(intercom, session)
        imgui.separator_text("Speaking now")
        for heard in (speaking := intercom.hearing.speaking):
            imgui.text_wrapped(speaker_words(heard))
        if not speaking:
            imgui.text_disabled("Nobody")


def _offer_talk(intercom: Intercom, handset: Handset, channels: list[str]) -> None:
    imgui.separator_text("Talk")
    imgui.align_text_to_frame_padding()
    imgui.text("Channel")
    for number, channel in enumerate(RADIO_CHANNELS, 1):
        imgui.same_line()
        if imgui.radio_button(str(number), channel == handset.tuned):
            handset.tuned = channel
    for label, channel in (("the radio (B)", handset.tuned), ("the public address", PUBLIC_ADDRESS)):
        imgui.begin_disabled(channel not in channels)
        imgui.button(f"Hold for {label}", imgui.ImVec2(-1, 2 * imgui.get_font_size()))
        if imgui.is_item_active():
            intercom.pressed = channel
        imgui.end_disabled()
    if (sending := handset.sending) and sending != NEARBY:
        imgui.text_colored(_ON_AIR, f"On the air: {channel_words(sending)}")
    else:
        imgui.text_disabled("Off the air")
    remark(handset.trouble or f"Your voice is {'' if handset.consent else 'not '}recorded.")


def _offer_listening(intercom: Intercom, session: Session) -> None:
    imgui.separator_text("Listen to")
    for number, channel in enumerate(RADIO_CHANNELS):
        if number % 2:
            imgui.same_line()
        if imgui.checkbox(channel_words(channel), channel in intercom.monitored)[0]:
            intercom.monitored ^= {channel}
    names: dict[int | None, str] = {None: "Nobody"}
    for number, avatar in enumerate(session.snapshot.avatars):
        if avatar.state != PersonState.ABSENT:
            names[number] = avatar.name or f"Trainee {number + 1}"
    intercom.overheard = choice("Talk near", intercom.overheard if intercom.overheard in names else None, names)
