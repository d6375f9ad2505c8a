//! Multiplayer: which peer simulates each agent and object, and the updates that the other peers get.

mod handshake;
mod hidden_body;
mod hub;
mod net_tick;
mod object_roles;
mod objects;
mod peer;
mod players;
mod proxies;
mod proxy;
mod publishers;
mod replicated;
mod replicator;
mod session;
mod sessions;
mod statuses;
mod takeover;
mod transport;
mod variants;

pub use hub::create_main_hub;
pub use peer::is_authority;
pub use replicator::{Relevance, ReplicatorNode, VisibilityRules};
pub use sessions::{NO_AGENT, NetSessions};

/// The peer id of the server.
const SERVER: i32 = 1;
/// The most bytes of items in one packet. An unreliable packet must fit in a datagram.
const MAX_PAYLOAD_BYTES: usize = 1100;
/// Limits on the memory that one peer's requests can take.
const MAX_SUBSCRIPTIONS: usize = 32_768;
const MAX_PATH_LENGTH: usize = 512;
