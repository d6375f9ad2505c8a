//! The ids of objects, agents and targets.

use slotmap::Key as _;

/// An object in the game, which the core never looks into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct ObjectId(pub i64);

/// A name that is cheap to copy: a faction, a kind of noise, a key.
pub type Name = std::sync::Arc<str>;

/// A faction, and the name of a squad in it.
pub(crate) type Squad = (Name, Option<Name>);

slotmap::new_key_type! {
    /// An agent in a simulation.
    pub struct AgentKey;
    /// A target in a simulation.
    pub struct TargetKey;
}

impl AgentKey {
    /// A small number that differs between the agents of a simulation.
    pub(crate) fn number(self) -> u32 {
        self.data().as_ffi() as u32
    }
}
