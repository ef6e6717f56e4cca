//! Moves a VRAM address across the nametables: <https://www.nesdev.org/wiki/PPU_scrolling#Wrapping_around>.
//!
//! ```text
//! yyy NN YYYYY XXXXX    fine y, nametable, coarse y, coarse x
//! ```

const HORIZONTAL: u16 = 0x041F;

pub(super) fn with_column_of(v: u16, t: u16) -> u16 {
    v & !HORIZONTAL | t & HORIZONTAL
}

pub(super) fn right(v: u16, tiles: u16) -> u16 {
    let column = (v & 31) + tiles;
    (v & !31 | column & 31) ^ (column & 32) << 5
}

pub(super) fn down(v: u16, lines: u16) -> u16 {
    let (mut row, mut table) = ((v >> 5 & 31) * 8 + (v >> 12), v & 0x0C00);
    // Rows 240 to 255 are the attributes. They lead into row 0 of the same nametable.
    let in_attributes = row >= 240;
    row += lines;
    if in_attributes && row < 256 {
        return v & 31 | table | row >> 3 << 5 | (row & 7) << 12;
    } else if in_attributes {
        row -= 256;
    }
    if row >= 240 {
        (row, table) = (row - 240, table ^ 0x0800);
    }
    v & 31 | table | row >> 3 << 5 | (row & 7) << 12
}
