//! Moves, paths and links.

use super::*;

records! {
    /// How an agent is moving. An order is a move that the game requested; the `move_` fields are for a task's move.
    Locomotion {
        1 orders: MoveOrders,
        2 move_status: MoveStatus,
        /// Counts tasks' moves, so that a task can tell whether the current one is still its own.
        3 move_id: u32,
        4 move_speed: Option<f32>,
        /// A position to face during a task's move.
        5 move_focus: Option<Vector>,
        6 follower: PathFollower,
        /// The last goal that a task's move could not reach, and when.
        7 dead_end: Option<(Vector, f64)>,
        /// The link being traversed. The traversal finishes even if the move ends.
        8 link: Option<LinkTraversal>,
        9 avoider: Avoider,
        /// The velocity held while getting past someone.
        10 detour: Option<Vector>,
        /// The velocity held while giving way, or parting from someone. It comes before any path.
        11 sidestep: Option<Vector>,
        /// Whether it has left its path since it last steered, other than on a detour.
        12 has_strayed: bool,
        13 priority: RightOfWay,
        /// Whether it may be inside someone, or in someone's way.
        14 must_check_spacing: bool,
        /// Whether it is going through others, on a ledge where they could not give way.
        15 is_passing_through: bool,
        16 displacement: Option<Displacement>,
        17 arrival: Option<Arrival>,
        18 leader: Option<Leader>,
        /// What is left of a step out of someone that it has stopped in.
        19 shuffle: Option<Vector>,
        /// Where the behaviour wants to face while standing, and whether that is only a glance.
        20 look: Option<(Vector, bool)>,
        /// A place that the game wants faced at all times.
        21 focal_point: Option<Vector>,
        22 ground_snap: GroundSnap,
        23 desired_velocity: Vector,
        24 desired_facing: Option<Vector>,
        25 passing: Passing,
    }

    /// What holds a body back on its way.
    Passing {
        1 queue: Option<LinkQueue>,
        /// Whether it stood at a door or in a queue in the last tick.
        2 is_waiting: bool,
        /// The links that it has turned back from, and when it last did.
        3 avoided: Vec<Object>,
        4 turned_back_at: f64,
        /// The way in which a door has asked it to step.
        5 retreat: Option<Vector>,
        /// Where it stood when the mesh under it was unloaded.
        6 stranded_at: Option<Vector>,
    }

    /// A body's turn at a ladder or a lift.
    LinkQueue {
        1 link: Object,
        2 waited: f32,
        /// How far back it waits.
        3 stand_off: f32,
        /// Its place on the lift, or 0 for a ladder, once it may go.
        4 place: Option<u32>,
    }

    /// A body's progress on a ladder or a lift.
    Ride {
        /// Whether it goes from the first end to the second.
        1 is_forward: bool,
        2 stage: u8,
        3 place: u32,
        /// For how many seconds the lift has been at its stop.
        4 stood_for: f32,
        /// The way that a climber faces.
        5 facing: Option<Vector>,
    }

    /// The game's `move_to()`.
    MoveOrders {
        /// The last order, and when it was last given.
        1 last: Option<(Destination, f64)>,
        2 follower: Option<PathFollower>,
        /// Whether the last order was given again before it ended, as by a script that gives it in every tick.
        3 is_repeated: bool,
        /// How the last order ended.
        4 result: Option<u8>,
        /// Where its goal was, if it ended by arriving.
        5 arrived_at: Option<Vector>,
    }

    /// The progress of one move.
    PathFollower {
        1 goal: Vector,
        /// It is enough to get this near to the goal.
        2 within: f32,
        /// Whether to go straight, with no path.
        3 is_direct: bool,
        /// A radius round the goal within which the real goal has yet to be drawn.
        4 wander: Option<(f32, RandomStream)>,
        /// Points to pass on the way, not yet planned for.
        5 via: Vec<Vector>,
        6 plan: Option<MeshPlan>,
        /// The last corner passed.
        7 behind: Vector,
        8 ahead: Vec<Corner>,
        9 stuck: StuckDetector,
        10 headway: Headway,
        11 circling: Circling,
        /// Replaces the plan and the corners, for a body on a waypoint graph.
        12 graph_path: Option<GraphPath>,
        /// How the move ends if there is no other way than a link that it has turned back from.
        13 turned_back: Option<u8>,
        /// Whether its path falls short only because of obstacles.
        14 is_cut_off: bool,
        /// For how many more seconds, once it is near, it tries to get exactly to its goal.
        15 settling_time: f32,
    }

    /// What a navmesh path was planned for.
    MeshPlan {
        1 goal: Vector,
        2 made_at: f64,
        3 revision: u32,
        /// The point on the way at which the path ends for now.
        4 via: Option<Vector>,
    }

    /// A corner of a navmesh path.
    Corner {
        /// A point of the mesh.
        1 position: Vector,
        /// The link that leads from here to the next corner.
        2 link: Option<Object>,
    }

    /// A path on a waypoint graph.
    GraphPath {
        1 plan: Option<GraphPlan>,
        2 legs: Vec<GraphLeg>,
        /// How often the body has been found somewhere else than its path led.
        3 restarts: u8,
        /// Whether it has fallen short once, and so looked for a way on from there.
        4 has_retried: bool,
        /// Where the last leap should have put it.
        5 landing: Option<Vector>,
    }

    /// What a path on a waypoint graph was planned for.
    GraphPlan {
        1 goal: Vector,
        2 made_at: f64,
        3 serial: u32,
        4 ending: u8,
    }

    /// One leg of a path on a waypoint graph.
    GraphLeg {
        1 to: Vector,
        2 how: Travel,
    }

    /// The part of a jump or a drop that is in the air.
    Leap {
        /// Where the feet leave the ground.
        1 start: Vector,
        /// Where they land.
        2 end: Vector,
        /// How far above the start it peaks. 0 for a drop.
        3 apex: f32,
        /// The height that it has to clear.
        4 rise: f32,
        /// The horizontal distance that has no ground.
        5 gap: f32,
        /// The moving platforms that it starts and ends on.
        6 carriers: [Option<Carrier>; 2],
    }

    /// The platform under one end of a leap.
    Carrier {
        /// The index of a waypoint that rides it.
        1 waypoint: u32,
        /// How far that waypoint was from its baked place when the leap was measured.
        2 offset: Vector,
    }

    /// The link that a body is on.
    LinkTraversal {
        /// Where the feet come out.
        1 end: Vector,
        /// Whether the game has the body for now.
        2 is_held: bool,
        /// For a link of a waypoint graph.
        3 kind: Option<u8>,
        /// The leap, and the body's progress through it.
        4 leap: Option<(Leap, f32)>,
        /// The nearest that the body has been to the end, while the game did not have it.
        5 nearest: Option<f32>,
        /// The points to pass on the way, last first.
        6 via: Vec<Vector>,
        /// Where it set out from, while it can still go back there.
        7 start: Option<Vector>,
        /// For how many seconds the way has been shut.
        8 waited: f32,
        /// The points that it has passed.
        9 passed: Vec<Vector>,
        /// The link, or the waypoint that it leads to.
        10 link: Option<Object>,
        11 ride: Option<Ride>,
        /// Whether it is going back for another reason than that the way stayed shut.
        12 is_cancelled: bool,
    }

    /// Detects a body that the level's geometry has stopped.
    StuckDetector {
        1 last_feet: Option<Vector>,
        2 window_start: Vector,
        3 window_time: f32,
        4 place: Vector,
        5 tries: u8,
        6 slides: u8,
        /// The sum of the steps asked for in this window.
        7 intended: Vector,
        /// For how many seconds it has been falling or being thrown.
        8 unsettled_for: f32,
        /// Where that began.
        9 left_ground_at: Option<Vector>,
    }

    /// Which part of the navmesh a body stands on.
    GroundSnap {
        /// The mesh's revision, and the location on it.
        1 location: Option<(u32, MeshLocation)>,
        /// The height of the path at the last step.
        2 height: Option<f32>,
    }

    /// A point on a polygon of the navmesh.
    MeshLocation {
        /// The mesh's own number for the polygon, unrelated to the order of the source.
        1 polygon: u32,
        /// The point, at the height of the surface.
        2 point: Vector,
    }

    /// The object that a body follows.
    Leader {
        1 object: Object,
        /// Whether it is the body's target, and so known only from memory.
        2 is_target: bool,
        /// The number of the task's move that follows it; none for an order.
        3 move_id: Option<u32>,
        /// Where it is thought to be.
        4 place: Vector,
        5 velocity: Vector,
        /// Where it was when its velocity was last measured, and when that was.
        6 sample: Option<(Vector, f64)>,
        /// The distance to keep, and the speed not to exceed.
        7 distance: f32,
        8 top_speed: f32,
        /// When the body stops keeping pace.
        9 until: f64,
    }
}

/// How far a task's move has got.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveStatus {
    #[default]
    None,
    UnderWay,
    Ended(u8),
}

/// Where the game has sent a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Destination {
    Point(Vector),
    /// An object, and its last position.
    Object(Object, Vector),
    /// The same, for an object that says when it has been reached.
    Judge(Object, Vector),
}

/// How a leg is travelled.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Travel {
    #[default]
    Straight,
    /// The kind of link, and the waypoint that it leads to.
    Link(u8, Option<Leap>, Object),
}
