/// An enum whose numbers are part of the public API, and are stored in users' scenes and saves.
pub trait Numbered: Copy + 'static {
    /// Every value, in the order of its number.
    const ALL: &'static [Self];

    /// The value with this number.
    fn from_number(number: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(number).ok()?).copied()
    }
}
