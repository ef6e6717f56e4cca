//! From text to trimmed cells.
//!
//! The `csv` crate would take a quotation mark that is never closed as a cell that runs to the end of the file,
//! and one after a space (`a, "b, c"`) as text. Both lose data silently, so this splitter is our own.

/// Every row that isn't blank. Cells share one string, since a trace can have millions.
#[derive(Debug, Default)]
pub(super) struct Grid {
    text: String,
    /// Where each cell ends in `text`. The size limit keeps these within 32 bits.
    cell_ends: Vec<u32>,
    /// Each row's line in the file, and where its cells end in `cell_ends`.
    rows: Vec<(u32, u32)>,
}

impl Grid {
    /// Splits up to `max_rows` rows. Stops early at a quotation mark that is never closed, and gives its line.
    pub(super) fn split(
        text: &str,
        delimiter: Option<u8>,
        max_rows: usize,
    ) -> (Self, Option<usize>) {
        let ends_cell = |c: char| c == '\n' || delimiter.map(char::from) == Some(c);
        let (mut grid, mut cell) = (Self::default(), String::new());
        let (mut rest, mut line) = (text, 1);
        while !rest.is_empty() && grid.len() < max_rows {
            let (row_text, text_before, cells_before) =
                (rest, grid.text.len(), grid.cell_ends.len());
            loop {
                rest = rest.trim_start_matches(|c: char| c.is_whitespace() && !ends_cell(c));
                cell.clear();
                if let Some(inside) = rest.strip_prefix('"') {
                    let Some(end) = closing_quote(inside) else {
                        return (grid, Some(line));
                    };
                    cell = inside[..end].replace("\"\"", "\"");
                    rest = &inside[end + 1..];
                }
                let (plain, after) = rest.split_at(rest.find(ends_cell).unwrap_or(rest.len()));
                cell.push_str(plain);
                grid.text.push_str(cell.trim());
                grid.cell_ends.push(grid.text.len() as u32);
                rest = after.get(1..).unwrap_or("");
                if after.is_empty() || after.starts_with('\n') {
                    break;
                }
            }
            if grid.text.len() == text_before {
                grid.cell_ends.truncate(cells_before);
            } else {
                grid.rows.push((line as u32, grid.cell_ends.len() as u32));
            }
            line += row_text[..row_text.len() - rest.len()]
                .matches('\n')
                .count();
        }
        (grid, None)
    }

    pub(super) fn len(&self) -> usize {
        self.rows.len()
    }

    pub(super) fn line(&self, row: usize) -> usize {
        self.rows[row].0 as usize
    }

    pub(super) fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        let first = row
            .checked_sub(1)
            .map_or(0, |above| self.rows[above].1 as usize);
        (first..self.rows[row].1 as usize).map(|cell| {
            let start = cell
                .checked_sub(1)
                .map_or(0, |before| self.cell_ends[before]);
            &self.text[start as usize..self.cell_ends[cell] as usize]
        })
    }
}

/// The first quotation mark that isn't doubled.
fn closing_quote(inside: &str) -> Option<usize> {
    let mut from = 0;
    loop {
        let quote = from + inside[from..].find('"')?;
        if !inside[quote + 1..].starts_with('"') {
            return Some(quote);
        }
        from = quote + 2;
    }
}
