//! What the agents of a world share.

use super::*;

#[derive(Deserialize)]
pub struct Search {
    pub id: u32,
    pub squad: Squad,
    pub lead: SearchLead,
    pub ways: Option<(Option<Object>, bool)>,
    pub look_offset: Vector,
    pub seen_at: f64,
    pub map: SearchMap,
    pub light: Vec<Option<f32>>,
    pub members: Vec<Searcher>,
    pub pursuit: Option<u32>,
    pub trail: Vec<u32>,
    pub spread_until: f64,
}

#[derive(Deserialize)]
pub struct SearchLead {
    pub centre: Vector,
    pub radius: f32,
    pub velocity: Vector,
    pub age: f64,
}

#[derive(Deserialize)]
pub struct Searcher {
    pub key: AgentId,
    pub can_move: bool,
    pub role: Role,
    pub goal: Option<(u32, f32)>,
    pub set_out_from: Vector,
    pub next_look: f64,
    pub cursor: u32,
}

#[derive(Deserialize)]
pub struct SearchOrder {
    pub goal: Option<Vector>,
    pub face: Option<Vector>,
}

#[derive(Deserialize)]
pub struct AttackTokens {
    pub holders: Vec<AgentId>,
    pub next: Option<TokenWaiter>,
}

#[derive(Deserialize)]
pub struct TokenWaiter {
    pub key: AgentId,
    pub waiting_for: f64,
    pub asked_at: f64,
}

#[derive(Deserialize)]
pub struct RecentBark {
    pub speaker: AgentId,
    pub squad: Squad,
    pub bark: Bark,
    pub position: Vector,
    pub made_at: f64,
    pub until: f64,
}

#[derive(Deserialize)]
pub struct PendingNoise {
    pub key: AgentId,
    pub distance: f32,
    pub noise: Noise,
}

#[derive(Deserialize)]
pub struct Evidence {
    pub id: Object,
    pub noticed_by: Vec<String>,
    pub due: f64,
}

#[derive(Deserialize)]
pub struct Schedule {
    pub due: f64,
    pub epoch: f64,
    pub moving: bool,
    pub paused: bool,
    pub blind_ticks: u8,
    pub path_wait: u16,
    pub coast_ticks: u8,
    pub phase: u32,
}

#[derive(Deserialize)]
pub struct SharedPathSearch {
    pub last: Option<(Vector, u32)>,
    pub grown: Option<(MeshLocation, u32, u32, bool)>,
}

#[derive(Deserialize)]
pub struct SearchMap {
    pub cells: Vec<SearchCell>,
    pub chances: Vec<SearchChance>,
    pub heading: Vector,
}

#[derive(Deserialize)]
pub struct SearchCell {
    pub position: Vector,
    pub neighbours: Vec<u32>,
    pub is_on_rim: bool,
}

#[derive(Deserialize)]
pub struct SearchChance {
    pub running: f32,
    pub hiding: f32,
}

#[derive(Deserialize)]
pub enum SearchState {
    No,
    New(SearchLead),
    Applying(SearchLead),
    In { search: u32, order: Option<SearchOrder>, is_begun: bool, arrived_at: Option<f64> },
}

#[derive(Deserialize)]
pub enum Role {
    None,
    Searcher,
    ExitGuard,
    Watcher,
}
