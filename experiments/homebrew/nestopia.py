"""The height of one jump in a libretro core for the NES, by a front end that shares no code with hangtime."""

import ctypes
import tempfile
from pathlib import Path
from typing import Any

#: libretro's number for each button, in the order of an .fm2 line.
BUTTONS = {"Right": 7, "Left": 6, "Down": 5, "Up": 4, "Start": 3, "Select": 2, "B": 0, "A": 8}
GET_SYSTEM_DIRECTORY, SET_PIXEL_FORMAT, SYSTEM_RAM, SAVE_RAM, JOYPAD = 9, 10, 2, 0, 1
CARTRIDGE_RAM = 0x6000
#: A jump is followed for this many frames, or until it has fallen by this many pixels.
LONGEST_JUMP, FALL = 300, 4


class GameInfo(ctypes.Structure):
    _fields_ = [
        ("path", ctypes.c_char_p),
        ("data", ctypes.c_char_p),
        ("size", ctypes.c_size_t),
        ("meta", ctypes.c_char_p),
    ]


def read_movie(path: Path) -> list[set[int]]:
    """The first pad's buttons on each frame."""
    pads = [line.split("|")[2] for line in path.read_text(encoding="utf-8").splitlines() if line.startswith("|")]
    return [{button for button, mark in zip(BUTTONS.values(), pad, strict=True) if mark != "."} for pad in pads]


class Core:
    def __init__(self, library: Path) -> None:
        self.core = ctypes.CDLL(str(library))
        self.core.retro_get_memory_data.restype = ctypes.POINTER(ctypes.c_ubyte)
        self.pad: set[int] = set()
        self.system_folder = tempfile.gettempdir().encode()
        number, pointer, size = ctypes.c_uint, ctypes.c_void_p, ctypes.c_size_t
        # The core keeps only their addresses, so they have to live as long as it does.
        self.callbacks = {
            "environment": ctypes.CFUNCTYPE(ctypes.c_bool, number, pointer)(self.environment),
            "video_refresh": ctypes.CFUNCTYPE(None)(lambda: None),
            "audio_sample_batch": ctypes.CFUNCTYPE(size, pointer, size)(lambda _, frames: frames),
            "input_poll": ctypes.CFUNCTYPE(None)(lambda: None),
            "input_state": ctypes.CFUNCTYPE(ctypes.c_int16, number, number, number, number)(self.is_down),
        }
        for name, callback in self.callbacks.items():
            getattr(self.core, f"retro_set_{name}")(callback)
        self.core.retro_init()

    def environment(self, command: int, data: int) -> bool:
        if command == GET_SYSTEM_DIRECTORY:
            ctypes.cast(data, ctypes.POINTER(ctypes.c_char_p))[0] = self.system_folder
        return command in (GET_SYSTEM_DIRECTORY, SET_PIXEL_FORMAT)

    def is_down(self, port: int, device: int, _index: int, button: int) -> int:
        return int(port == 0 and device == JOYPAD and button in self.pad)

    def run(self, pad: set[int]) -> None:
        self.pad = pad
        self.core.retro_run()

    def read(self, variable: dict[str, Any]) -> int:
        """A variable of model.json, as a raw number."""
        addresses = [int(address[1:], 16) for address in variable["addresses"]]
        ram, extra = self.core.retro_get_memory_data(SYSTEM_RAM), self.core.retro_get_memory_data(SAVE_RAM)
        return int.from_bytes(ram[at] if at < CARTRIDGE_RAM else extra[at - CARTRIDGE_RAM] for at in addresses)

    def height(self, rom: Path, start: list[set[int]], button: str, y: list[dict[str, Any]]) -> int | None:
        """Of a held jump after `start`, by the sum of the variables `y`. None if the core can't load the ROM."""
        image = rom.read_bytes()
        if not self.core.retro_load_game(ctypes.byref(GameInfo(bytes(rom), image, len(image), None))) & 0xFF:
            return None
        self.core.retro_set_controller_port_device(0, JOYPAD)
        for pad in start:
            self.run(pad)
        height = peak = 0.0
        for _ in range(LONGEST_JUMP):
            before = [self.read(variable) for variable in y]
            self.run({BUTTONS[name] for name in button.split("+")})
            height += sum(rise(variable, old, self.read(variable)) for variable, old in zip(y, before, strict=True))
            peak = max(peak, height)
            if height < peak - FALL:
                break
        self.core.retro_unload_game()
        return round(peak)


def rise(variable: dict[str, Any], old: int, new: int) -> float:
    """In pixels, by the shortest way round."""
    span = 256 ** len(variable["addresses"])
    units = (new - old + span // 2) % span - span // 2
    return float(units / variable["units_per_pixel"] * (1 if variable["positive"] == "up" else -1))
