//! Senses, awareness and memory.

use super::*;

#[derive(Deserialize)]
pub struct Perception {
    pub switches: [bool; 5],
    pub eye: Eye,
    pub sightings: Vec<(Object, Sighting)>,
    pub looked_at: f64,
    pub next_look: f64,
    pub is_dozing: bool,
    pub looked_from: Vector,
    pub inbox: Vec<(f64, Stimulus)>,
}

#[derive(Deserialize)]
pub struct Eye {
    pub position: Vector,
    pub forward: Vector,
    pub up: Vector,
}

#[derive(Deserialize)]
pub struct Sighting {
    pub reason: Reason,
    pub blocker: Option<Object>,
    pub distance: f32,
    pub exposure: f32,
    pub light: f32,
    pub visibility: f32,
    pub angle_factor: f32,
    pub distance_factor: f32,
    pub clarity: f32,
    pub wariness: f32,
    pub rate: f32,
    pub seen_at: Vector,
    pub in_view: u16,
    pub seen: u16,
    pub looks: u8,
}

#[derive(Deserialize)]
pub struct Stimulus {
    pub sense: Sense,
    pub source: Option<Object>,
    pub position: Vector,
    pub velocity: Vector,
    pub strength: f32,
    pub noise: Option<(String, NoiseKind)>,
    pub opening: Option<Vector>,
}

#[derive(Deserialize)]
pub struct Noise {
    pub source: Option<Object>,
    pub position: Vector,
    pub kind: (String, NoiseKind),
    pub loudness: f32,
}

#[derive(Deserialize)]
pub struct NoiseKind {
    pub radius: f32,
    pub strength: f32,
    pub priority: i32,
    pub loud: bool,
}

#[derive(Deserialize)]
pub struct TargetMotion {
    pub position: Vector,
    pub velocity: Vector,
    pub start: Vector,
    pub time: f32,
}

#[derive(Deserialize)]
pub struct Alert {
    pub unease: Meter,
    pub awareness: Vec<(Object, Meter)>,
    pub stage: Stage,
    pub updated_at: f64,
    pub fought_at: Option<f64>,
}

#[derive(Deserialize)]
pub struct Meter {
    pub level: f32,
    pub raised_at: f64,
}

#[derive(Deserialize)]
pub struct Memory {
    pub traces: Vec<LastKnown>,
    pub threats: Vec<Threat>,
    pub points: Vec<(Vector, f64)>,
}

#[derive(Deserialize)]
pub struct LastKnown {
    pub target: Object,
    pub position: Vector,
    pub velocity: Vector,
    pub noted_at: f64,
    pub in_sight_until: f64,
}

#[derive(Deserialize)]
pub struct Threat {
    pub attacker: Object,
    pub damage: f32,
    pub hurt_at: f64,
}

#[derive(Deserialize)]
pub enum Sense {
    Sight,
    Hearing,
    Damage,
    Touch,
    Team,
}

#[derive(Deserialize)]
pub enum Stage {
    None,
    Suspicious,
    Alerted,
    Combat,
    Search,
    Flee,
}

#[derive(Deserialize)]
pub enum Reason {
    Visible,
    OutOfRange,
    OutsideCone,
    Occluded,
    Obscured,
    TooDark,
    Invisible,
    NotHostile,
    SightDisabled,
    NotATarget,
    NotLookedYet,
}
