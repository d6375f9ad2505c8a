//! The format of a saved game.
//!
//! A save is `WARY`, a version of 2 bytes, a CRC-32 of the rest, and then MessagePack with named fields. So a field
//! that is added to any saved type needs only `#[serde(default)]`; any other change needs a new version and a migration.

mod audit;
mod tables;

use serde::Serialize;
use serde::de::DeserializeOwned;
pub use tables::Tables;
pub(crate) use tables::object_number;

const MAGIC: &[u8] = b"WARY";
const VERSION: u16 = 1;
/// The longest save.
pub const MOST_BYTES: usize = 64 << 20;

/// Why a save cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// It does not start as a save does.
    Foreign,
    /// It is longer than [`MOST_BYTES`].
    TooLarge,
    /// It has this version, which is later than ours.
    Newer(u16),
    /// It is cut short, or some of it has changed.
    Damaged,
}

/// A value in the format, with no header. Its objects and foreign values go in the tables.
pub fn pack(value: &impl Serialize, tables: &mut Tables) -> Vec<u8> {
    tables.lend(|| rmp_serde::to_vec_named(value).unwrap_or_default())
}

/// Reads what [`pack`] wrote, with the tables filled in again.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8], tables: &mut Tables) -> Result<T, Refusal> {
    audit::check(bytes)?;
    tables.lend(|| rmp_serde::from_slice(bytes)).map_err(|_| Refusal::Damaged)
}

/// Puts the header before the contents.
pub fn seal(contents: &[u8]) -> Vec<u8> {
    [MAGIC, &VERSION.to_le_bytes(), &crc32fast::hash(contents).to_le_bytes(), contents].concat()
}

/// Checks the header, and returns the contents.
pub fn open(bytes: &[u8]) -> Result<&[u8], Refusal> {
    if bytes.len() > MOST_BYTES {
        return Err(Refusal::TooLarge);
    }
    let rest = bytes.strip_prefix(MAGIC).ok_or(Refusal::Foreign)?;
    let (version, rest) = rest.split_first_chunk().ok_or(Refusal::Damaged)?;
    match (u16::from_le_bytes(*version), rest.split_first_chunk()) {
        (version, _) if version > VERSION => Err(Refusal::Newer(version)),
        (VERSION, Some((sum, contents))) if u32::from_le_bytes(*sum) == crc32fast::hash(contents) => Ok(contents),
        _ => Err(Refusal::Damaged),
    }
}
