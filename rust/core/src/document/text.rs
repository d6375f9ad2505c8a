//! Text as people save it and spell it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

/// The text of a file in UTF-8 or UTF-16, with or without a byte-order mark. If it is in neither,
/// the text before the first bad byte.
pub(super) fn decode(bytes: &[u8]) -> Result<String, String> {
    // RON starts with an ASCII character, so a zero byte there gives UTF-16 away.
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [0, _, ..] => (UTF_16BE, 0),
        [_, 0, ..] => (UTF_16LE, 0),
        _ => (UTF_8, 0),
    });
    let (text, has_errors) = encoding.decode_without_bom_handling(&bytes[mark..]);
    if has_errors {
        return Err(text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().into());
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Says that there is no such name, and offers the nearest that there is.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let (wanted, known): (String, Vec<&str>) = (plain(name).chars().take(64).collect(), known.into_iter().collect());
    let wanted = wanted.strip_prefix("wary").unwrap_or(&wanted);
    let nearest = known.iter().map(|known| (strsim::normalized_damerau_levenshtein(wanted, &plain(known)), known));
    let mend = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness >= 0.5 || known.len() > 12 => format!("Did you mean `{nearest}`?"),
        _ => format!("Use one of: {}.", known.join(", ")),
    };
    format!("there is no {what} `{name}`. {mend}")
}
