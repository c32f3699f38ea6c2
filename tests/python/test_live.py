import socket

from scenes import true_box

import saccade


def test_coordinates_and_a_stream_go_out_beside_a_recording(clip, tmp_path):
    with socket.socket(type=socket.SOCK_DGRAM) as osc, socket.socket(type=socket.SOCK_DGRAM) as stream:
        for receiver in osc, stream:
            receiver.bind(("127.0.0.1", 0))
            receiver.settimeout(60)
        saccade.track(
            clip,
            [true_box(0)],
            fovea=False,
            end=14,
            osc=f"127.0.0.1:{osc.getsockname()[1]}",
            record=[f"udp://127.0.0.1:{stream.getsockname()[1]}", tmp_path / "copy.mp4"],
        )
        assert all(b"/saccade/target/0/box" in osc.recv(8192) for _ in range(15))
        packets = stream.recv(65536)
    assert set(packets[::188]) == {0x47}, "each packet of MPEG-TS starts with this byte"
    assert (tmp_path / "copy.mp4").stat().st_size > 0
