//! Turns a node path into a random seed.

use std::hash::Hasher;

use siphasher::sip::SipHasher13;

/// The seed for the node at an absolute path: SipHash-1-3, with zero keys, of the path's UTF-8 bytes and then 0xff.
///
/// Users' levels draw their variants from it, so it must never change. Hashing only bytes keeps it the same on every
/// platform.
pub fn seed_from_path(path: &str) -> u64 {
    let mut hasher = SipHasher13::new_with_keys(0, 0);
    hasher.write(path.as_bytes());
    hasher.write(&[0xff]);
    hasher.finish()
}
