//! States, trees, blackboards and environment queries.

use super::*;

records! {
    /// The current top-level state.
    StateMachine {
        1 state: u8,
        2 entered_at: f64,
        /// The answers of the chart's external conditions.
        3 polled_answers: u64,
    }

    /// One of the trees that an agent runs side by side.
    TreeSlot {
        1 runner: TreeState,
        2 must_restart: bool,
        3 must_wake: bool,
    }

    /// An agent's place in a tree.
    TreeState {
        /// The fingerprint of the tree that the slots belong to.
        1 fingerprint: u32,
        /// One for each node, and then the extra ones of tasks with large states.
        2 slots: Vec<NodeState>,
        3 wake_at: f64,
        /// The blackboard's clock when the last tick began.
        4 seen: u32,
    }

    /// The state of one node of a tree.
    NodeState {
        1 memory: NodeMemory,
        2 running: bool,
        /// For a condition, its answer when its selector last asked.
        3 held: bool,
        /// How the node has ended, for a parallel above it.
        4 ended: Option<u8>,
    }

    /// What a node remembers. Its class gives the meaning.
    NodeMemory {
        /// A moment that matters to the node.
        1 time: f64,
        /// A count, a stamp, or for a composite the child that is running.
        2 step: u32,
        /// A service's last interval, or the share that a task has healed. Without it, `step` has its bits.
        3 amount: f32,
    }

    /// An environment query that a task waits for.
    QueryRequest {
        1 number: u32,
        /// Whether a task waits for it, rather than the game.
        2 is_for_task: bool,
        3 stage: QueryStage,
    }

    /// A place that has passed a query.
    QueryResult {
        /// On the floor, or the position of the node that it came from.
        1 position: Vector,
        /// The sum of its tests' scores.
        2 score: f32,
        /// The node that it came from, if any.
        3 object: Option<Object>,
    }

    /// A query that is partly answered.
    QueryJob {
        1 random: RandomStream,
        /// The generator's contexts and radius, until it has run.
        2 source: Option<([QueryContext; 2], f32)>,
        /// For each test, its contexts and its range.
        3 settings: Vec<([QueryContext; 2], [f32; 2])>,
        4 open: Vec<QueryCandidate>,
        5 scripting: Vec<QueryCandidate>,
        6 finalists: Vec<QueryResult>,
    }

    /// A place that a query has yet to finish testing.
    QueryCandidate {
        /// Its score is an upper bound until every test has run.
        1 place: QueryResult,
        /// Whether it has been projected onto the ground. Most places never need to be.
        2 is_projected: bool,
        /// How many tests it has passed.
        3 passed: u32,
        4 tie_breaker: u32,
    }

    /// What a query measures from.
    QueryContext {
        1 ground: Vector,
        2 eye: Vector,
        3 body: Option<Object>,
    }

    /// An agent's keys. The values of the built-in ones follow from the rest of the agent.
    Blackboard {
        /// Counts changes.
        1 clock: u32,
        /// The count at each built-in key's last change, by its number.
        2 stamps: Vec<u32>,
        3 keys: Vec<Key>,
        /// Shared keys that the squad has yet to hear of: written, if true, or else only joined.
        4 outgoing: Vec<(String, bool)>,
    }

    /// A key that the game has added.
    Key {
        1 name: String,
        2 value: Value,
        /// The blackboard's count at its last change.
        3 stamp: u32,
        /// Where the object in it was when last asked.
        4 place: Option<Vector>,
        5 declaration: Option<KeyDeclaration>,
    }

    /// What a plan had said of a key. A plan that the agent has at the load comes first.
    KeyDeclaration {
        1 value_type: u8,
        /// What it started with.
        2 value: Value,
        3 is_shared: bool,
    }
}

/// What a key holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i64),
    /// The bits of an `f64`, since a key may hold a NaN and a save may not.
    Float(u64),
    Text(String),
    Point(Vector),
    /// A place in a flat world, in pixels.
    Pixel([f32; 2]),
    Object(Object),
    /// An index into [`Save::values`].
    Engine(u32),
}

/// How far a query has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum QueryStage {
    #[default]
    New,
    Running,
    Done(Vec<QueryResult>),
}
