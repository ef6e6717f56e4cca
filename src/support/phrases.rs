//! Numbers and notes as sentences give them.

pub(crate) fn count(number: impl Into<u64>, thing: &str) -> String {
    let number = number.into();
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// The first few names, and how many more there are.
pub(crate) fn listed(names: &[String]) -> String {
    const SHOWN: usize = 6;
    match names
        .split_at_checked(SHOWN)
        .filter(|(_, rest)| !rest.is_empty())
    {
        Some((first, rest)) => format!("{} and {} more", first.join(", "), rest.len()),
        None => names.join(", "),
    }
}

/// The notes that there are, as one cell.
pub(crate) fn joined<const N: usize>(notes: [Option<String>; N]) -> Option<String> {
    notes
        .into_iter()
        .flatten()
        .reduce(|a, b| format!("{a}; {b}"))
}

/// With every digit, and with no sign on 0.
pub(crate) fn exactly(value: f64) -> String {
    (value + 0.0).to_string()
}

pub(crate) fn between((low, high): (f64, f64)) -> String {
    format!(
        "{} to {}",
        (low * 1e3).floor() / 1e3,
        (high * 1e3).ceil() / 1e3
    )
}
