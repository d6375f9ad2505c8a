//! The format of a saved game, which `docs/save-format.md` describes.
//!
//! [`schema`] is plain data that shares no type with the simulation. Each simulated type says, beside its
//! definition, how it maps to that data, so it can be renamed or restructured without changing a save.

mod audit;
mod migration;
mod numbered;
mod persist;
mod record;
pub mod schema;
mod v1;

pub(crate) use numbered::numbered;
pub(crate) use persist::{Persist, PersistInBrain, WorldTime, persist, persist_enum, persist_in_brain};
pub use persist::{Reader, Writer};
pub(crate) use record::or_default;
use schema::Save;
use serde::de::DeserializeOwned;

const MAGIC: &[u8] = b"WARY";
/// The version that is written.
pub const VERSION: u16 = 2;
/// The longest save.
pub const MAX_BYTES: usize = 64 << 20;

/// Why a save cannot be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadError {
    /// It does not start as a save does.
    NotASave,
    /// It is longer than [`MAX_BYTES`].
    TooLarge,
    /// It has this version, which is later than ours.
    Newer(u16),
    /// It is cut short, or some of it has changed.
    Damaged,
}

/// The bytes of a save, with its header.
pub fn write(save: &Save) -> Vec<u8> {
    seal(VERSION, &rmp_serde::to_vec(save).unwrap_or_default())
}

/// Reads a save of any version.
pub fn read(bytes: &[u8]) -> Result<Save, LoadError> {
    let save = match open(bytes)? {
        (1, contents) => migration::from_v1(contents)?,
        (_, contents) => decode(contents)?,
    };
    if save.is_valid() { Ok(save) } else { Err(LoadError::Damaged) }
}

/// Puts the header before the contents.
pub fn seal(version: u16, contents: &[u8]) -> Vec<u8> {
    [MAGIC, &version.to_le_bytes(), &crc32fast::hash(contents).to_le_bytes(), contents].concat()
}

/// Checks the header, and returns the version and the contents.
pub fn open(bytes: &[u8]) -> Result<(u16, &[u8]), LoadError> {
    if bytes.len() > MAX_BYTES {
        return Err(LoadError::TooLarge);
    }
    let rest = bytes.strip_prefix(MAGIC).ok_or(LoadError::NotASave)?;
    let (version, rest) = rest.split_first_chunk().ok_or(LoadError::Damaged)?;
    match (u16::from_le_bytes(*version), rest.split_first_chunk()) {
        (version, _) if version > VERSION => Err(LoadError::Newer(version)),
        (version @ 1.., Some((sum, contents))) if u32::from_le_bytes(*sum) == crc32fast::hash(contents) => {
            Ok((version, contents))
        }
        _ => Err(LoadError::Damaged),
    }
}

fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, LoadError> {
    audit::check(bytes)?;
    record::allow_memory_for(bytes.len());
    rmp_serde::from_slice(bytes).map_err(|_| LoadError::Damaged)
}
