//! Checksums that are stable across processes and versions.

use serde::Serialize;

/// A checksum of a value, never 0. The value must contain no object id, since those differ from run to run.
pub fn fingerprint(value: &impl Serialize) -> u32 {
    crc32fast::hash(&postcard::to_stdvec(value).unwrap_or_default()).max(1)
}
