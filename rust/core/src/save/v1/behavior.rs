//! States, trees, blackboards and environment queries.

use super::*;

#[derive(Deserialize)]
pub struct StateMachine {
    pub state: State,
    pub entered_at: f64,
    pub verdicts: u64,
}

#[derive(Deserialize)]
pub struct TreeSlot {
    pub runner: TreeState,
    pub must_restart: bool,
    pub must_wake: bool,
}

#[derive(Deserialize)]
pub struct TreeState {
    pub fingerprint: u32,
    pub slots: Vec<NodeState>,
    pub wake_at: f64,
    pub seen: u32,
}

#[derive(Deserialize)]
pub struct NodeState {
    pub scratch: NodeMemory,
    pub running: bool,
    pub held: bool,
    pub ended: Option<Outcome>,
}

#[derive(Deserialize)]
pub struct NodeMemory {
    pub time: f64,
    pub step: u32,
}

#[derive(Deserialize)]
pub struct QueryRequest {
    pub number: u32,
    pub is_for_task: bool,
    pub stage: QueryStage,
}

#[derive(Deserialize)]
pub struct QueryResult {
    pub position: Vector,
    pub score: f32,
    pub object: Option<Object>,
}

#[derive(Deserialize)]
pub struct QueryJob {
    pub random: RandomStream,
    pub source: Option<([QueryContext; 2], f32)>,
    pub settings: Vec<([QueryContext; 2], [f32; 2])>,
    pub open: Vec<QueryCandidate>,
    pub scripting: Vec<QueryCandidate>,
    pub finalists: Vec<QueryResult>,
}

#[derive(Deserialize)]
pub struct QueryCandidate {
    pub place: QueryResult,
    pub is_admitted: bool,
    pub passed: u32,
    pub lot: u32,
}

#[derive(Deserialize)]
pub struct QueryContext {
    pub ground: Vector,
    pub eye: Vector,
    pub body: Option<Object>,
}

#[derive(Deserialize)]
pub enum State {
    Idle,
    Patrol,
    Suspicious,
    Alerted,
    Combat,
    Searching,
    Fleeing,
    Disabled,
}

/// A bit for each thing that has happened since the last decision.
#[derive(Deserialize)]
pub struct Facts(pub u16);

#[derive(Deserialize)]
pub enum Outcome {
    Success,
    Failure,
    Aborted,
}

#[derive(Deserialize)]
pub enum QueryStage {
    New,
    Running,
    Done(Vec<QueryResult>),
}

#[derive(Deserialize)]
pub struct Blackboard {
    pub built_in: [Value; 14],
    pub stamps: [u32; 14],
    pub added: Vec<Key>,
    pub clock: u32,
    pub squad: Option<String>,
    pub outgoing: Vec<(String, bool)>,
}

#[derive(Deserialize)]
pub struct Key {
    pub declared: KeyDeclaration,
    pub is_planned: bool,
    pub value: Value,
    pub place: Option<Vector>,
    pub stamp: u32,
}

#[derive(Deserialize)]
pub struct KeyDeclaration {
    pub key: String,
    pub value_type: ValueType,
    pub value: Value,
    pub is_shared: bool,
}

#[derive(Deserialize)]
pub enum ValueType {
    Any,
    Bool,
    Int,
    Float,
    String,
    Position,
    Object,
}

#[derive(Deserialize)]
pub enum Value {
    Null,
    Bool(bool),
    Int(i64),
    Float(u64),
    Text(String),
    Point(Vector),
    Pixel([f32; 2]),
    Object(Object),
    Foreign(u32),
}
