//! From one cell's text to a number, a year or a flag.

use std::ops::RangeInclusive;

/// What Python, R, SQL, spreadsheets and people write for no value.
const MISSING: [&str; 12] = [
    "nan", "none", "na", "n/a", "#n/a", "<na>", "null", "\\n", "-", "–", "—", "?",
];
/// Wide enough for any video game, and narrow enough to refuse a spreadsheet's count of days.
const YEARS: RangeInclusive<i32> = 1900..=2199;
/// Two digits from here up can't be a day or a month, and no video game is older than 1950.
const FIRST_SHORT_YEAR: i32 = 50;

pub(crate) fn is_missing(text: &str) -> bool {
    MISSING.iter().any(|word| word.eq_ignore_ascii_case(text))
}

/// Which marks a file uses in numbers where they can only be decimal. This settles `1,250` and `1.250`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct DecimalMarks {
    point: bool,
    comma: bool,
}

impl DecimalMarks {
    pub(super) fn seen_in<'a>(cells: impl Iterator<Item = &'a str>) -> Self {
        let mut marks = Self::default();
        for cell in cells.map(|cell| cell.trim_start_matches(['-', '−', '+'])) {
            let is_decimal = |mark| {
                cell.contains(mark)
                    && !is_grouped(cell, mark)
                    && cell.replacen(mark, ".", 1).parse::<f64>().is_ok()
            };
            marks.point = marks.point || is_decimal('.');
            marks.comma = marks.comma || is_decimal(',');
        }
        marks
    }
}

/// Whether `mark` could be separating thousands in this unsigned number.
fn is_grouped(digits: &str, mark: char) -> bool {
    let Some((first, rest)) = digits.split_once(mark) else {
        return false;
    };
    let all_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    (1..=3).contains(&first.len())
        && all_digits(first)
        && !first.starts_with('0')
        && rest
            .split(mark)
            .all(|group| group.len() == 3 && all_digits(group))
}

pub(super) fn number(text: &str, marks: DecimalMarks) -> Result<f64, String> {
    // Nearly every number is plain, and this is ten times as quick.
    if !marks.comma
        && let Ok(value) = text.parse::<f64>()
        && value.is_finite()
    {
        return Ok(value);
    }
    // A spreadsheet shows a typeset minus, and an apostrophe before a number that it holds as text.
    let signed = text.trim_start_matches('\'').replace(['−', '–'], "-");
    let (sign, digits) = signed
        .strip_prefix('-')
        .map_or(("", signed.as_str()), |digits| ("-", digits));
    let only_commas = marks
        == DecimalMarks {
            point: false,
            comma: true,
        };
    if digits.matches(['.', ',']).count() == 1
        && is_grouped(digits, if only_commas { '.' } else { ',' })
    {
        return Err(format!(
            "`{text}` could have a decimal mark or a thousands separator; use one decimal mark throughout the file, \
             and no separators"
        ));
    }
    let (whole, fraction) = match digits.rfind(['.', ',']) {
        Some(at) if !digits[..at].contains(&digits[at..=at]) => {
            (&digits[..at], format!(".{}", &digits[at + 1..]))
        }
        _ => (digits, String::new()),
    };
    let separator = [',', '.', ' ', '\u{a0}', '\u{202f}', '\'']
        .into_iter()
        .find(|&mark| is_grouped(whole, mark));
    let whole = separator.map_or_else(|| whole.to_owned(), |mark| whole.replace(mark, ""));
    let value = format!("{sign}{whole}{fraction}").parse::<f64>().ok();
    value
        .filter(|value| value.is_finite())
        .ok_or_else(|| format!("`{text}` is not a finite number"))
}

pub(super) fn year(text: &str) -> Result<i32, String> {
    let parts: Vec<&str> = text
        .split(|c: char| !c.is_ascii_digit())
        .filter(|part| !part.is_empty())
        .collect();
    // Eight digits are a date without separators, year first.
    let long = parts
        .iter()
        .filter(|part| matches!(part.len(), 4 | 8))
        .filter_map(|part| part[..4].parse().ok());
    let mut years: Vec<i32> = long.filter(|year| YEARS.contains(year)).collect();
    let is_short_date = parts.len() <= 3 && parts.iter().all(|part| part.len() <= 2);
    if is_short_date {
        let short = parts.iter().filter_map(|part| part.parse::<i32>().ok());
        years.extend(
            short
                .filter(|&year| year >= FIRST_SHORT_YEAR)
                .map(|year| 1900 + year),
        );
    }
    match years[..] {
        [year] => Ok(year),
        _ => Err(format!(
            "cannot tell the year from `{text}`; write it with four digits, such as 1987"
        )),
    }
}

pub(super) fn flag(text: &str) -> Result<bool, String> {
    // With the words that German, French, Spanish, Italian and Dutch spreadsheets save in place of ours.
    match text.to_lowercase().as_str() {
        "true" | "t" | "yes" | "y" | "1" | "1.0" | "wahr" | "vrai" | "verdadero" | "vero"
        | "waar" => Ok(true),
        "false" | "f" | "no" | "n" | "0" | "0.0" | "falsch" | "faux" | "falso" | "onwaar" => {
            Ok(false)
        }
        _ => Err(format!("`{text}` is neither `true` nor `false`")),
    }
}
