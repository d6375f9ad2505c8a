//! What a moving body asks of the doors, ladders and lifts near it, and tells the world of obstacles.

use crate::base::ObjectId;
use crate::nav::Solid;

/// A request holds for one tick, and a body repeats it for as long as it applies. So a body that dies, is freed or
/// goes elsewhere has nothing to release.
#[derive(Clone, Debug)]
pub(crate) enum NavRequest {
    /// The door is on its path. With `is_near`, it is near enough to open it.
    Door { door: ObjectId, is_near: bool },
    /// It wants to take a ladder or a lift.
    Queue(ObjectId, Applicant),
    /// It is on a ladder or a lift.
    Ride(ObjectId, Rider),
    /// This has blocked its path.
    Solid(Box<Solid>),
}

/// A body in the queue for a ladder or a lift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Applicant {
    /// Whether it is going from the first end to the second.
    pub is_forward: bool,
    /// Along its path, to where it would get on.
    pub distance: f32,
    /// For how many seconds it has been in the queue.
    pub waited: f32,
    /// Its place on the lift, or 0 for a ladder, once it has been told to go.
    pub place: Option<u32>,
}

/// A body on a ladder or a lift.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rider {
    pub is_forward: bool,
    pub stage: RideStage,
    pub place: u32,
    /// How far it is from where it got on.
    pub distance: f32,
}

/// How far a body has got with a ladder or a lift. A climber is only ever aboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RideStage {
    Boarding,
    Aboard,
    Leaving,
}

/// The answer to an [`Applicant`].
#[derive(Clone, Copy, Debug)]
pub(crate) enum Turn {
    /// Get on, and take this place.
    Go(u32),
    /// Wait this far back.
    Wait(f32),
}

crate::save::persist_enum!(RideStage { 0 Boarding, 1 Aboard, 2 Leaving });
