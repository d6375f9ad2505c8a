//! Avoidance and right of way.

use super::*;

records! {
    /// A body as its neighbours see it.
    CrowdBody {
        /// Where it is.
        1 position: Vector,
        /// Its last actual velocity.
        2 velocity: Vector,
        /// In metres.
        3 radius: f32,
        /// Whether it steers too, and so does half of the avoiding.
        4 yields: bool,
        /// Whether it claims right of way, for itself or for another.
        5 is_contending: bool,
    }

    /// What an agent keeps between avoidance decisions.
    Avoider {
        /// The angle at which it leaves a neighbour that is on the very same spot.
        1 escape: f32,
    }

    /// Progress through a crowd.
    Headway {
        1 last_feet: Option<Vector>,
        /// Metres along the path since the last advance. Any ground lost must be regained first.
        2 gained: f32,
        /// Seconds since the last advance.
        3 waited: f32,
        4 streak: u8,
        /// Seconds since it last made sustained progress.
        5 impeded_for: f32,
        /// Seconds lost lately.
        6 lost: f32,
        7 is_stuck: bool,
    }

    /// A detour round a crowd.
    Circling {
        /// 1 for to the right, and -1 for to the left.
        1 side: f32,
        /// Seconds of this arc that are left, and since the first began.
        2 left: f32,
        3 spent: f32,
    }

    /// Where a body arrived, and at what goal.
    Arrival {
        1 feet: Vector,
        2 goal: Goal,
    }

    /// The place that a standing body has left to let someone by.
    Displacement {
        1 place: Vector,
        /// The corners that it has been pushed round, latest first.
        2 corners: [Option<Vector>; 4],
        /// Where it was at its last turn to steer.
        3 last_feet: Vector,
        /// Seconds since anyone passed or it last got nearer.
        4 waited: f32,
        /// The nearest that it has been since anyone passed.
        5 nearest: Option<f32>,
    }

    /// An agent's right of way. Its times are on the world's clock.
    RightOfWay {
        1 timestamp: Option<PriorityTimestamp>,
        2 claim: Option<WayClaim>,
        /// When it, or anyone that it has heard of through its neighbours, last advanced.
        3 flowed_at: f64,
        /// The same, for sustained progress rather than a short step.
        4 passed_at: f64,
        /// When it last gave up in a jam, and which way it was going.
        5 gave_up: Option<(f64, Vector)>,
        6 stalled_for: f32,
        7 unopposed_for: f32,
        8 held_up_for: f32,
    }

    /// When an agent asked for right of way, and that agent's number.
    PriorityTimestamp {
        1 taken_at: f64,
        2 taker: u32,
        3 heading: f32,
    }

    /// A request that others keep off the ground ahead.
    WayClaim {
        1 timestamp: PriorityTimestamp,
        /// How often it has been passed on.
        2 depth: u8,
        /// The agent that first made the request.
        3 origin: WayClaimOrigin,
        /// From the claimant to the end of the ground that it claims.
        4 stride: Vector,
        5 course: Option<Course>,
    }

    /// The agent that first made a claim.
    WayClaimOrigin {
        1 number: u32,
        2 feet: Vector,
        3 trend: Vector,
    }

    /// How an agent would go if it were alone.
    Course {
        /// Toward its next corner.
        1 direction: Vector,
        /// Toward its path a few metres on, which tells the two sides of a door apart.
        2 trend: Vector,
        /// The metres left.
        3 to_go: f32,
        4 goal: Goal,
    }

    /// Where an agent is going.
    Goal {
        1 place: Vector,
        /// It is enough to get this near.
        2 within: f32,
    }
}
