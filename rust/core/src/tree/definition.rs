//! The shared, unchanging form of a tree.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::Outcome;
use crate::Name;
use crate::blackboard::{Declaration, Key, Value};
use crate::document::Record;
use crate::numbered::numbered;
use crate::profile::Field;
use crate::query::Query;

/// A parameter.
#[derive(Clone, Debug)]
pub enum Operand {
    /// The same for everyone.
    Constant(Value),
    /// The value of a key.
    Key(Key),
    /// A setting of the actor's profile.
    Setting(&'static Field),
}

numbered! {
    /// What a condition does when its answer changes while the tree runs.
    Abort {
        /// Nothing: it is only asked on the way in.
        None,
        /// Ends its own branch when it turns false.
        Own,
        /// Ends a later branch of its selector when it turns true.
        LowerPriority,
        /// Both of those.
        Both,
    }
}

numbered! {
    /// How a key is compared.
    Comparison {
        /// It is not null, false, 0 or empty.
        IsTrue,
        /// It is not null.
        IsSet,
        /// `==`
        Equal,
        /// `!=`
        NotEqual,
        /// `<`
        Less,
        /// `<=`
        LessOrEqual,
        /// `>`
        Greater,
        /// `>=`
        GreaterOrEqual,
    }
}

/// A node that only the engine can run.
#[derive(Debug)]
pub struct External {
    /// Its fields.
    pub record: Record,
    /// Its place in its tree, for messages.
    pub path: String,
    /// What the names of keys stand for here, inside subtrees.
    pub renames: Arc<[(Name, Key)]>,
    /// Whether the developer has been told that it does not work.
    pub is_reported: AtomicBool,
}

impl External {
    /// The key that a name stands for.
    pub fn key(&self, name: &str) -> Key {
        resolve(&self.renames, name)
    }
}

/// A question about the actor.
#[derive(Clone, Debug)]
pub(crate) enum Question {
    Compare(Key, Comparison, Operand),
    InRange(Key, Operand, f32),
    OutsideLeash,
    MayInvestigate,
    External(Arc<External>),
}

#[derive(Clone, Debug)]
pub(crate) struct Condition {
    pub question: Question,
    pub negate: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Attack {
    /// None for a shot.
    pub reach: Option<Operand>,
    pub deviation: Operand,
    pub damage: Operand,
    pub windup: Operand,
    pub duration: Operand,
    pub animation: Operand,
}

/// Something that an actor does. Those that move fail if the body cannot, or does not arrive.
#[derive(Clone, Debug)]
pub(crate) enum Task {
    Wait(Operand, f32),
    Stay,
    MoveTo {
        goal: Key,
        within: Operand,
        speed: Operand,
        face: Option<Key>,
        is_direct: bool,
    },
    Face(Key),
    LookAround(Operand),
    /// Gives up if the game orders a move, so that the body stays where it is sent.
    GoToPost,
    /// Turns as the body stood when it spawned, or as the last stop of a finished route says.
    FaceAsPosted,
    HasStopsLeft,
    GoToStop,
    WaitAtStop,
    /// Does as its squad's search says, for ever. It fails if there is no mesh to make a map of.
    Search(Key, Operand),
    /// Goes the way that the target went, or to a remembered point, or anywhere in the radius.
    GoToSearchPoint(Key, Operand),
    RunAway(Key, Operand),
    CallReinforcements,
    Attack(Box<Attack>),
    /// How much, and over how long.
    Heal(Operand, Operand),
    /// The keys are for the best place, and for its node.
    RunQuery(Arc<Query>, Key, Option<Key>),
    SetKey {
        key: Key,
        value: Operand,
        adds: bool,
    },
    SendEvent(Name),
}

/// What a service does at each run.
#[derive(Clone, Debug)]
pub(crate) enum Chore {
    TrackTarget {
        distance: Option<Key>,
        in_sight: Option<Key>,
    },
    AttackRange(Key, Operand),
    LowHealth(Key, Operand),
    /// Asks a chart's external condition, and keeps the answer in this bit.
    Poll(Condition, u32),
    External(Arc<External>),
}

#[derive(Clone, Debug)]
pub(crate) struct Service {
    pub chore: Chore,
    pub interval: f32,
    pub jitter: f32,
}

/// What a node does. `document_classes!` says it exactly.
#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// A sequence or a selector: it goes on to the next child for as long as they end with `onward`.
    InOrder {
        onward: Outcome,
    },
    Reactive {
        onward: Outcome,
    },
    Shuffled {
        onward: Outcome,
        weights: Vec<f32>,
    },
    Parallel {
        required: u16,
    },
    Background,
    If(Condition, Abort),
    /// Repeat or retry: it runs its child again for as long as that ends with `onward`.
    Loop {
        onward: Outcome,
        count: Operand,
    },
    /// The outcomes that a success and a failure become.
    Map(Outcome, Outcome),
    Cooldown {
        duration: Operand,
        from_start: bool,
    },
    Token,
    TimeLimit(Operand),
    RunLimit(Operand),
    Chance(Operand),
    RestartOn(Key),
    Wrapper(Arc<External>),
    Task(Task),
    External(Arc<External>),
    Service(Service),
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub kind: Kind,
    /// The index after this node's services.
    pub first_child: u32,
    /// The index after this node's last descendant, which is its next sibling's if it has one.
    pub end: u32,
}

/// A node as its author wrote it.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Label {
    /// Its place in its tree, with the class at each step.
    pub path: String,
    /// Its plain fields that are not at their defaults.
    pub settings: String,
}

/// A tree as it runs: its nodes in one array, each before its services and its descendants.
#[derive(Clone, Debug, Default)]
pub struct Tree {
    pub(crate) nodes: Vec<Node>,
    /// In the order of the nodes, each with the index of the one that it became.
    pub(crate) labels: Vec<(u32, Label)>,
    /// The same for the same nodes and settings in any run.
    pub(crate) fingerprint: u32,
    /// The keys whose changes must wake the tree.
    pub(crate) observed: Vec<Key>,
    /// Its plan, and those of its subtrees.
    pub(crate) plan: Vec<Declaration>,
    /// Whether the engine must run it, with no lock held.
    pub(crate) has_externals: bool,
}

impl Tree {
    /// Whether a change of a key can wake it.
    pub fn observes_keys(&self) -> bool {
        !self.observed.is_empty()
    }

    /// The keys that it declares.
    pub fn plan(&self) -> &[Declaration] {
        &self.plan
    }
}

/// The key that a name stands for inside a subtree with these parameters and bindings.
pub(crate) fn resolve(renames: &[(Name, Key)], name: &str) -> Key {
    renames.iter().find(|(from, _)| **from == *name).map_or_else(|| Key::named(name), |&(_, key)| key)
}
