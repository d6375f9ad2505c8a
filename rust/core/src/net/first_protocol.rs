//! Just enough of protocol 1 to recognize a peer that runs Wary 0.1.0, which has no greeting and drops ours in silence.

use super::Hello;

const PROTOCOL: u8 = 1;

/// A stand-in greeting, if these bytes begin as protocol 1's requests or updates do.
pub(super) fn recognize(bytes: &[u8]) -> Option<Hello> {
    let hello = || Hello { protocol: PROTOCOL, version: "0.1.0".into(), ..Hello::default() };
    matches!(bytes, [PROTOCOL, 0 | 1, _, _, ..]).then(hello)
}

/// Whether a peer uses protocol 1.
pub fn is_spoken_by(peer: &Hello) -> bool {
    peer.protocol == PROTOCOL
}

/// A request for the agent whose replicator has this path, which makes such an authority answer.
pub fn probe(replicator: &str) -> Vec<u8> {
    // One request, of the first kind, under the number 0.
    postcard::to_extend(replicator, vec![PROTOCOL, 0, 1, 0, 0]).unwrap_or_default()
}

/// Withdraws that request.
pub const END_OF_PROBE: &[u8] = &[PROTOCOL, 0, 1, 1, 0];
