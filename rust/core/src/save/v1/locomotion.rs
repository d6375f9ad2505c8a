//! Moves, paths and links.

use super::*;

#[derive(Deserialize)]
pub struct Locomotion {
    pub orders: MoveOrders,
    pub errand: MoveStatus,
    pub errand_number: u32,
    pub errand_speed: Option<f32>,
    pub errand_focus: Option<Vector>,
    pub journey: PathFollower,
    pub dead_end: Option<(Vector, f64)>,
    pub crossing: Option<LinkTraversal>,
    pub avoider: Avoider,
    pub detour: Option<Vector>,
    pub shuffle: Option<Vector>,
    pub look: Option<(Vector, bool)>,
    pub focal_point: Option<Vector>,
    pub footing: GroundSnap,
    pub desired_velocity: Vector,
    pub desired_facing: Option<Vector>,
}

#[derive(Deserialize)]
pub struct MoveOrders {
    pub last: Option<(Destination, f64)>,
    pub journey: Option<PathFollower>,
}

#[derive(Deserialize)]
pub struct PathFollower {
    pub goal: Vector,
    pub within: f32,
    pub is_direct: bool,
    pub roam: Option<(f32, RandomStream)>,
    pub via: Vec<Vector>,
    pub plan: Option<MeshPlan>,
    pub behind: Vector,
    pub ahead: Vec<Corner>,
    pub snag: StuckDetector,
    pub trek: Option<GraphPath>,
}

#[derive(Deserialize)]
pub struct MeshPlan {
    pub goal: Vector,
    pub made_at: f64,
    pub revision: u32,
    pub via: Option<Vector>,
}

#[derive(Deserialize)]
pub struct Corner {
    pub position: Vector,
    pub link: Option<Object>,
}

#[derive(Deserialize)]
pub struct GraphPath {
    pub plan: Option<GraphPlan>,
    pub legs: Vec<GraphLeg>,
    pub tumbles: u8,
    pub has_retried: bool,
    pub landing: Option<Vector>,
}

#[derive(Deserialize)]
pub struct GraphPlan {
    pub goal: Vector,
    pub made_at: f64,
    pub serial: u32,
    pub ending: Ending,
}

#[derive(Deserialize)]
pub struct GraphLeg {
    pub to: Vector,
    pub how: Travel,
}

#[derive(Deserialize)]
pub struct Leap {
    pub start: Vector,
    pub end: Vector,
    pub apex: f32,
    pub rise: f32,
    pub gap: f32,
}

#[derive(Deserialize)]
pub struct LinkTraversal {
    pub end: Vector,
    pub is_held: bool,
    pub kind: Option<Kind>,
    pub leap: Option<(Leap, f32)>,
    pub nearest: Option<f32>,
}

#[derive(Deserialize)]
pub struct StuckDetector {
    pub last_feet: Option<Vector>,
    pub window_start: Vector,
    pub window_time: f32,
    pub place: Vector,
    pub tries: u8,
    #[serde(default)]
    pub slides: u8,
    #[serde(default)]
    pub meant: Vector,
}

#[derive(Deserialize)]
pub struct GroundSnap {
    pub location: Option<(u32, MeshLocation)>,
}

#[derive(Deserialize)]
pub struct MeshLocation {
    pub polygon: u32,
    pub point: Vector,
}

#[derive(Deserialize)]
pub struct CrowdBody {
    pub position: Vector,
    pub velocity: Vector,
    pub radius: f32,
    pub yields: bool,
}

#[derive(Deserialize)]
pub struct Avoider {
    pub escape: f32,
}

#[derive(Deserialize)]
pub enum MoveStatus {
    None,
    UnderWay,
    Ended(MoveResult),
}

#[derive(Deserialize)]
pub enum MoveResult {
    Arrived,
    Unreachable,
    Stuck,
    Cancelled,
}

#[derive(Deserialize)]
pub enum Destination {
    Point(Vector),
    Object(Object, Vector),
    Judge(Object, Vector),
}

#[derive(Deserialize)]
pub enum Ending {
    OnTheWay,
    Arrives,
    FallsShort,
}

#[derive(Deserialize)]
pub enum Travel {
    Straight,
    Link(Kind, Option<Leap>, Object),
}

#[derive(Deserialize)]
pub enum Kind {
    Walk = 1,
    Jump = 2,
    Drop = 4,
    Fly = 8,
    Forced = 16,
}
