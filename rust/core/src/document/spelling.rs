//! Suggestions for misspelt names.

/// An error message for an unknown name, which suggests the nearest known one.
pub fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let (wanted, known): (String, Vec<&str>) = (plain(name).chars().take(64).collect(), known.into_iter().collect());
    // The engine's classes and constants have prefixes: `WarySequence`, `ABORT_SELF`.
    let wanted =
        wanted.strip_prefix("wary").or(wanted.strip_prefix("abort").filter(|_| what == "abort")).unwrap_or(&wanted);
    let nearest = known.iter().map(|known| (strsim::normalized_damerau_levenshtein(wanted, &plain(known)), known));
    let remedy = match nearest.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, nearest)) if likeness >= 0.5 || known.len() > 12 => format!("Did you mean `{nearest}`?"),
        _ => format!("Use one of: {}.", known.join(", ")),
    };
    format!("there is no {what} `{name}`. {remedy}")
}
