//! Reading a sheet however it was saved. A form gives the clean file's values or an error, never a guess.

mod decode;
mod grid;
#[cfg(test)]
mod tests;
mod values;
mod workbook;

use std::collections::HashMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::guard;
use crate::support::files::{self, FileError};
use grid::Grid;
use values::DecimalMarks;
pub(crate) use values::is_missing;
pub(crate) use workbook::WORKBOOKS;

const MAX_BYTES: u64 = 256 << 20;
/// How far down the header may be. Titles and notes above one take a few rows.
const MAX_ROWS_TO_HEADER: usize = 100;
const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

#[derive(Debug, thiserror::Error)]
pub(crate) enum SheetError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("{}: {message}", path.display())]
    Whole { path: PathBuf, message: String },
    #[error("{}, row {line}: {message}", path.display())]
    Row {
        path: PathBuf,
        line: usize,
        message: String,
    },
    #[error("{}, row {line}, column `{column}`: {message}", path.display())]
    Cell {
        path: PathBuf,
        line: usize,
        column: String,
        message: String,
    },
}

#[derive(Debug)]
pub(crate) struct Sheet {
    path: PathBuf,
    grid: Grid,
    /// The header's place in the grid.
    header: usize,
    /// From a column's [`key`] to its place in a row.
    columns: HashMap<String, usize>,
    /// The places of the columns that have a name, but not a known one.
    others: Vec<usize>,
    marks: DecimalMarks,
    /// What was guessed or chosen in reading it.
    note: Option<String>,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct SheetRow<'a> {
    sheet: &'a Sheet,
    index: usize,
}

/// Reads a sheet whose header is the row that names most of the `known` columns.
pub(crate) fn read(path: &Path, known: &[&str]) -> Result<Sheet, SheetError> {
    Sheet::from_bytes(path, &files::read(path, MAX_BYTES)?, known)
}

/// `Max Hold`, `max-hold` and `maxHold` all name `max_hold`.
pub(crate) fn key(column: &str) -> String {
    column
        .chars()
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

fn unguard(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| guard(rest) == cell)
        .unwrap_or(cell)
}

/// The row that names most of the known columns.
#[derive(Clone, Copy)]
struct Header {
    /// A header of one cell has no delimiter, so its cells may hold commas.
    delimiter: Option<u8>,
    index: usize,
    known_columns: usize,
}

fn find_header(text: &str, known: &[String], delimiters: &[u8]) -> Option<Header> {
    let mut best = None;
    let mut best_score = (0, 0);
    for &delimiter in delimiters {
        let (top, _) = Grid::split(text, Some(delimiter), MAX_ROWS_TO_HEADER);
        for index in 0..top.len() {
            let keys: Vec<String> = top.cells(index).map(key).collect();
            let known_columns = known.iter().filter(|column| keys.contains(column)).count();
            if known_columns > 0 && (known_columns, keys.len()) > best_score {
                let delimiter = (keys.len() > 1 || delimiters.len() == 1).then_some(delimiter);
                best = Some(Header {
                    delimiter,
                    index,
                    known_columns,
                });
                best_score = (known_columns, keys.len());
            }
        }
    }
    best
}

/// The text of a file, with its header if it has one, and a note on what was guessed or chosen.
type Found = (String, Option<Header>, Option<String>);

fn in_text(bytes: &[u8], known: &[String]) -> Result<Found, String> {
    let (text, guessed) = decode::text(bytes)?;
    let note = guessed.map(|encoding| {
        format!(
            "isn't UTF-8, so its code page was guessed to be {}; if a name looks wrong, save it as CSV in UTF-8",
            encoding.name()
        )
    });
    let header = find_header(&text, known, &DELIMITERS);
    Ok((text, header, note))
}

/// The sheet whose header names most of the known columns.
fn in_workbook(bytes: &[u8], known: &[String]) -> Result<Found, String> {
    let mut sheets = Vec::new();
    for (name, text) in workbook::sheets(bytes)? {
        sheets.extend(find_header(&text, known, b",").map(|header| (header, name, text)));
    }
    sheets.sort_by_key(|(header, ..)| header.known_columns);
    let Some((header, name, text)) = sheets.pop() else {
        return Ok((String::new(), None, None));
    };
    match sheets.last() {
        Some((next, other, _)) if next.known_columns == header.known_columns => Err(format!(
            "its sheets `{other}` and `{name}` could each be the table; hide one, or join them"
        )),
        Some(_) => Ok((
            text,
            Some(header),
            Some(format!(
                "has several tables, and the sheet `{name}` was read"
            )),
        )),
        None => Ok((text, Some(header), None)),
    }
}

impl Sheet {
    /// As [`read`], from bytes in memory. `path` is for messages, and its ending tells a workbook.
    pub(crate) fn from_bytes(
        path: &Path,
        bytes: &[u8],
        known: &[&str],
    ) -> Result<Self, SheetError> {
        let whole = |message: String| SheetError::Whole {
            path: path.into(),
            message,
        };
        let in_row = |line: usize, message: String| SheetError::Row {
            path: path.into(),
            line,
            message,
        };
        let known_keys: Vec<String> = known.iter().map(|column| key(column)).collect();
        let is_workbook = files::has_extension(path, &WORKBOOKS);
        let find = if is_workbook { in_workbook } else { in_text };
        let (text, header, note) = find(bytes, &known_keys).map_err(whole)?;
        let Header {
            delimiter,
            index: header,
            ..
        } = header.ok_or_else(|| {
            let examples = known[..known.len().min(4)].join("`, `");
            whole(format!(
                "found no header row; one should name columns such as `{examples}`"
            ))
        })?;
        let (grid, open_quote) = Grid::split(&text, delimiter, usize::MAX);
        if let Some(line) = open_quote {
            return Err(in_row(
                line,
                "a cell opens a quotation mark (\") that is never closed".into(),
            ));
        }

        let mut columns = HashMap::new();
        for (place, name) in grid.cells(header).enumerate() {
            if columns.insert(key(name), place).is_some() && known_keys.contains(&key(name)) {
                return Err(in_row(
                    grid.line(header),
                    format!("the column `{name}` appears twice; remove one"),
                ));
            }
        }
        let width = grid.cells(header).count();
        let body = header + 1..grid.len();
        if let Some(index) = body
            .clone()
            .find(|&index| grid.cells(index).skip(width).any(|cell| !cell.is_empty()))
            // In a workbook, a cell beyond the header is only a note in the margin.
            .filter(|_| !is_workbook)
        {
            let count = grid.cells(index).count();
            let advice = "put quotation marks around a cell that holds the separator";
            return Err(in_row(
                grid.line(index),
                format!("it has {count} cells and the header {width}; {advice}"),
            ));
        }
        let marks = DecimalMarks::seen_in(body.flat_map(|index| grid.cells(index)));
        let is_other = |name: &str| !name.is_empty() && !known_keys.contains(&key(name));
        let others = grid
            .cells(header)
            .enumerate()
            .filter(|(_, name)| is_other(name))
            .map(|(place, _)| place)
            .collect();
        Ok(Self {
            path: path.into(),
            grid,
            header,
            columns,
            others,
            marks,
            note,
        })
    }

    /// Says so if the file's code page was guessed, or one sheet of several was chosen.
    pub(crate) fn note(&self) -> Option<String> {
        Some(format!("{} {}", self.path.display(), self.note.as_ref()?))
    }

    /// The headers that aren't among the known ones, in order and as typed. A column with no header is left out.
    pub(crate) fn other_columns(&self) -> Vec<&str> {
        self.other_cells(self.header)
    }

    fn other_cells(&self, index: usize) -> Vec<&str> {
        let cells: Vec<&str> = self.grid.cells(index).collect();
        self.others
            .iter()
            .map(|&place| cells.get(place).map_or("", |cell| unguard(cell)))
            .collect()
    }

    pub(crate) fn has(&self, column: &str) -> bool {
        self.columns.contains_key(&key(column))
    }

    /// The rows below the header, without blank ones and the repeated headers of files joined end to end.
    pub(crate) fn rows(&self) -> impl Iterator<Item = SheetRow<'_>> {
        (self.header + 1..self.grid.len())
            .filter(|&index| !self.grid.cells(index).eq(self.grid.cells(self.header)))
            .map(|index| SheetRow { sheet: self, index })
    }
}

impl<'a> SheetRow<'a> {
    /// The line of the file on which the row starts, from 1.
    pub(crate) fn line(&self) -> usize {
        self.sheet.grid.line(self.index)
    }

    /// `None` if the cell is empty or the column absent.
    pub(crate) fn text(&self, column: &str) -> Option<&'a str> {
        // A name such as `frame` is its own key, and making one would be most of the work of reading a game's arcs.
        let columns = &self.sheet.columns;
        let place = columns.get(column).or_else(|| columns.get(&key(column)))?;
        let cell = self.sheet.grid.cells(self.index).nth(*place)?;
        Some(unguard(cell)).filter(|text| !text.is_empty())
    }

    /// Each of [`Sheet::other_columns`] with this row's cell, which may be empty.
    pub(crate) fn others(&self) -> Vec<(String, String)> {
        let cells = self
            .sheet
            .other_columns()
            .into_iter()
            .zip(self.sheet.other_cells(self.index));
        cells
            .map(|(column, cell)| (column.to_owned(), cell.to_owned()))
            .collect()
    }

    /// Whether the cell is empty or says `NaN`, `None`, `N/A` or the like. The methods below give `None` for it.
    pub(crate) fn is_missing(&self, column: &str) -> bool {
        self.text(column).is_none_or(values::is_missing)
    }

    /// A finite number.
    pub(crate) fn number(&self, column: &str) -> Result<Option<f64>, SheetError> {
        self.value(column, |text| values::number(text, self.sheet.marks))
    }

    /// A year, or the year of a date. `unknown` is none.
    pub(crate) fn year(&self, column: &str) -> Result<Option<i32>, SheetError> {
        if self
            .text(column)
            .is_some_and(|text| text.eq_ignore_ascii_case("unknown"))
        {
            return Ok(None);
        }
        self.value(column, values::year)
    }

    pub(crate) fn flag(&self, column: &str) -> Result<Option<bool>, SheetError> {
        self.value(column, values::flag)
    }

    /// A word. `none` may be one of the type's words, so the type sees the text first.
    pub(crate) fn parse<T: FromStr<Err = String>>(
        &self,
        column: &str,
    ) -> Result<Option<T>, SheetError> {
        match self.text(column).map(str::parse) {
            Some(Ok(value)) => Ok(Some(value)),
            _ => self.value(column, str::parse),
        }
    }

    pub(crate) fn error(&self, column: &str, message: impl Display) -> SheetError {
        let (path, line) = (self.sheet.path.clone(), self.line());
        SheetError::Cell {
            path,
            line,
            column: column.into(),
            message: message.to_string(),
        }
    }

    fn value<T>(
        &self,
        column: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, SheetError> {
        let text = self.text(column).filter(|text| !values::is_missing(text));
        text.map(read)
            .transpose()
            .map_err(|message| self.error(column, message))
    }
}
