//! The whole save, its worlds, and the part that belongs to nodes.

use std::collections::BTreeMap;

use super::*;

#[derive(Deserialize)]
pub struct Envelope {
    /// The path of each object, if it had one.
    pub nodes: Vec<Option<String>>,
    pub values: Vec<Datum>,
    /// A list of [`Scene`]s, as MessagePack of its own.
    #[serde(with = "serde_bytes")]
    pub contents: Vec<u8>,
}

#[derive(Deserialize)]
pub enum Datum {
    Plain(#[serde(with = "serde_bytes")] Vec<u8>),
    Node(String),
    Resource(String),
    Array(Vec<Datum>),
    Dictionary(Vec<(Datum, Datum)>),
    Lost,
}

#[derive(Deserialize)]
pub struct Scene {
    pub is_flat: bool,
    pub snapshot: World,
    pub seats: Vec<Actor>,
}

#[derive(Deserialize)]
pub struct Actor {
    pub path: String,
    pub agent: Option<AgentNode>,
    pub health: Option<[f64; 2]>,
    pub variant: Option<u32>,
    pub scripts: BTreeMap<String, Script>,
}

#[derive(Deserialize)]
pub struct AgentNode {
    pub posture: Option<Body>,
    pub is_active: bool,
    pub route: Option<Object>,
    pub graph: Option<Object>,
}

#[derive(Deserialize)]
pub struct Body {
    pub body: [Vector; 4],
    pub swivel: Option<[Vector; 4]>,
    pub velocity: Vector,
}

#[derive(Deserialize)]
pub struct Script {
    pub is_entered: bool,
    pub index: u32,
    pub subtree: TreeState,
    pub variables: Vec<(String, Datum)>,
}

#[derive(Deserialize)]
pub struct World {
    pub now: f64,
    pub tick: u64,
    pub no_dozing_until: f64,
    pub ground: Ground,
    pub actors: Vec<Agent>,
    pub strides: Vec<(Object, TargetMotion)>,
    pub squads: Vec<((Option<String>, String), Value)>,
    pub tokens: Vec<(Object, AttackTokens)>,
    pub claims: Vec<(AgentId, Vector)>,
    pub noises: Vec<Noise>,
    pub listeners: Vec<PendingNoise>,
    pub clues: Vec<Evidence>,
    pub searches: Vec<Search>,
    pub last_search: u32,
    pub applicants: Vec<(AgentId, f64)>,
    pub checkers: Vec<AgentId>,
    pub remarks: Vec<RecentBark>,
    pub jobs: Vec<(AgentId, u32, Option<QueryJob>)>,
}

#[derive(Deserialize)]
pub struct Ground {
    pub revision: u32,
    pub mesh: u32,
    pub networks: Vec<(AgentId, u32)>,
    pub fans: [SharedPathSearch; 2],
    pub delta: Option<f32>,
}

#[derive(Deserialize)]
pub struct Agent {
    pub key: AgentId,
    pub life: Life,
    pub schedule: Schedule,
    pub member: Option<CrowdMember>,
}

#[derive(Deserialize)]
pub struct Life {
    pub actor: Box<Brain>,
    pub state_name: String,
    pub route: u32,
}

#[derive(Deserialize)]
pub struct CrowdMember {
    pub body: CrowdBody,
}
