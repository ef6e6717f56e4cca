// As much of a libretro core as libretro_fps.c needs, around quickerNES (https://github.com/SergioMartin86/quickerNES).
// It draws nothing and mixes no sound. With FLAT defined, it uses the faster code map that suits only some games.
#include <cstddef>
#include <cstdint>

#include "core/emu.hpp"

struct GameInfo { const char *path; const uint8_t *data; size_t size; const char *meta; };
using InputState = short (*)(unsigned port, unsigned device, unsigned index, unsigned id);

static quickerNES::Emu nes;
static InputState input;

extern "C" {
void retro_set_environment() {}
void retro_set_video_refresh() {}
void retro_set_audio_sample() {}
void retro_set_audio_sample_batch() {}
void retro_set_input_poll() {}
void retro_set_input_state(InputState state) { input = state; }
void retro_init() { nes.setControllerType(quickerNES::Core::controllerType_t::joypad_t); }

bool retro_load_game(const GameInfo *game) {
    if (nes.load_ines(game->data, game->size)) return false;
#ifdef FLAT
    nes.useFlatCodeMap();
#endif
    return true;
}

void retro_run() {
    // The RetroPad's number for each of the NES's buttons: A, B, Select, Start, Up, Down, Left and Right.
    static const unsigned ids[] = {8, 0, 2, 3, 4, 5, 6, 7};
    uint32_t pad = 0;
    for (unsigned bit = 0; bit < 8; bit++) pad |= (input(0, 1, 0, ids[bit]) != 0) << bit;
    nes.emulate_skip_frame(pad, 0, 0, 0);
}
}
