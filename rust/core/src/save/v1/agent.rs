//! An agent's own state.

use super::*;

#[derive(Deserialize)]
pub struct Brain {
    pub now: f64,
    pub pose: Pose,
    pub random: RandomStream,
    pub vitals: Vitals,
    pub perception: Perception,
    pub alert: Alert,
    pub memory: Memory,
    pub blackboard: Blackboard,
    pub mover: Locomotion,
    pub machine: StateMachine,
    pub lanes: [TreeSlot; 3],
    pub has_finished: bool,
    pub progress: PatrolProgress,
    pub home: Home,
    pub concern: Targeting,
    pub fighting: Combat,
    pub inquiries: Vec<QueryRequest>,
    pub last_inquiry: u32,
    pub seeking: SearchState,
    pub role: Role,
    pub doubt: FalseAlarms,
    pub bark: Option<Bark>,
    pub claim: Option<Vector>,
    pub stance: Stance,
    pub stage: Stage,
    pub gaze: Vector,
    pub news: Facts,
    pub sent: Vec<String>,
    pub out_of_reach: bool,
    pub calls: Vec<AllyCall>,
}

#[derive(Deserialize)]
pub struct Pose {
    pub position: Vector,
    pub heading: Vector,
    pub settled: bool,
}

#[derive(Deserialize)]
pub struct Vitals {
    pub health: f32,
    pub ammo: f32,
}

#[derive(Deserialize)]
pub struct Home {
    pub spawn: Option<Pose>,
    pub chosen: Option<Vector>,
}

#[derive(Deserialize)]
pub struct Targeting {
    pub target: Option<Object>,
    pub chosen_at: f64,
    pub was_hostile: bool,
    pub contact_at: f64,
    pub last_known: Option<Vector>,
    pub place: Option<Vector>,
    pub placed_at: f64,
    pub opening: Option<Vector>,
    pub drift: Vector,
    pub noise: Option<(i32, f64)>,
    pub leashed_until: f64,
    pub may_flee_at: f64,
    pub may_share_at: f64,
}

#[derive(Deserialize)]
pub struct FalseAlarms {
    pub is_lured: bool,
    pub false_alarms: u32,
    pub last_false_alarm: f64,
}

#[derive(Deserialize)]
pub struct AllyCall {
    pub urgent: bool,
    pub is_search: bool,
    pub target: Option<Object>,
    pub position: Vector,
    pub velocity: Vector,
}

#[derive(Deserialize)]
pub struct Combat {
    pub token: AttackToken,
    pub token_users: u16,
    pub granted_at: Option<f64>,
    pub healers: u16,
    pub swing: Option<Attack>,
}

#[derive(Deserialize)]
pub struct Attack {
    pub target: Object,
    pub began_at: f64,
    pub windup: f32,
    pub length: f32,
    pub has_hit: Option<bool>,
    pub is_cancelled: bool,
}

#[derive(Deserialize)]
pub struct PatrolProgress {
    pub next: u32,
    pub last: Option<u32>,
    pub backward: bool,
    pub on_route: bool,
    pub finished: bool,
}

#[derive(Deserialize)]
pub enum AttackToken {
    None,
    Wanted(Object),
    Held(Object),
}

#[derive(Deserialize)]
pub enum Stance {
    Aggressive,
    Defensive,
    Flanking,
}

#[derive(Deserialize)]
pub enum Bark {
    FalseAlarm,
    AllClear,
    HeardSomething,
    NotFooled,
    FoundEvidence,
    SawSomething,
    LostTarget,
    FoundBody,
    SpottedTarget,
    Fleeing,
}
