//! Tells whether something is as it was in another process, or under another version.

use serde::Serialize;

/// Never 0. The value must name no object, since those differ from run to run.
pub fn fingerprint(value: &impl Serialize) -> u32 {
    crc32fast::hash(&postcard::to_stdvec(value).unwrap_or_default()).max(1)
}
