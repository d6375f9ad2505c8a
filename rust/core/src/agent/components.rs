//! The parts of an agent that a game can hold nodes for.

/// A part of an agent that a game can hold a node for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    /// The controller, which brings all the other components with it.
    Agent,
    /// The senses.
    Perception,
    /// The meter.
    Alert,
    /// The memory.
    Memory,
    /// The states.
    StateMachine,
    /// The keys.
    Blackboard,
    /// A tree of the game's own, beside the states. No agent supplies one.
    TreeRunner,
    /// Hit points. No agent supplies them.
    Health,
    /// The selector that draws a variant. No agent supplies one.
    VariantSelector,
    /// The replicator that shows it to other peers. No agent supplies one.
    Replicator,
}

/// The components that the game holds nodes for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ComponentSet(u16);

impl ComponentSet {
    /// Whether there is a node for this component.
    pub fn has(self, component: Component) -> bool {
        self.0 & 1 << component as u8 != 0
    }

    /// Whether the component is at work: on its own, or supplied by an agent.
    pub fn runs(self, component: Component) -> bool {
        self.has(component) || self.has(Component::Agent)
    }
}

impl FromIterator<Component> for ComponentSet {
    fn from_iter<I: IntoIterator<Item = Component>>(components: I) -> Self {
        Self(components.into_iter().fold(0, |bits, component| bits | 1 << component as u8))
    }
}
