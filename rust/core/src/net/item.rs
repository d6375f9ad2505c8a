//! The items that make up an update about an agent.

use std::f32::consts::TAU;
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::{ReplicatedEvent, codes};
use crate::agent::{Activity, Agent};
use crate::base::{Name, ObjectId, Pose};
use crate::behavior::chart::State;
use crate::knowledge::{Awareness, Stage};
use crate::nav::graph::LinkKind;
use crate::search::SearchRole;

const STEPS_PER_METRE: f32 = 64.0;

/// A position, rounded to 1/64 m.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct QuantizedPosition(pub(super) [i32; 3]);

impl From<Vec3> for QuantizedPosition {
    fn from(position: Vec3) -> Self {
        Self((position * STEPS_PER_METRE).round().as_ivec3().into())
    }
}

impl From<QuantizedPosition> for Vec3 {
    fn from(place: QuantizedPosition) -> Self {
        glam::IVec3::from(place.0).as_vec3() / STEPS_PER_METRE
    }
}

/// An agent's state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StateUpdate {
    /// The built-in state.
    #[serde(with = "codes")]
    pub state: State,
    /// The name of the nested state, if any.
    pub nested: Option<Name>,
    /// Its meter's stage.
    #[serde(with = "codes")]
    pub stage: Stage,
    /// The path of its target, if the peer may know that.
    pub target: Option<Name>,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each is the field of `Activity` with that name")]
pub struct ActivityUpdate {
    pub sees_target: bool,
    pub is_attacking: bool,
    pub is_healing: bool,
    pub is_crouching: bool,
    pub is_reloading: bool,
    pub is_unconscious: bool,
    pub is_stunned: bool,
    pub is_asleep: bool,
    pub is_panicking: bool,
    pub is_stripped: bool,
    #[serde(with = "codes")]
    pub role: SearchRole,
    #[serde(with = "codes")]
    pub link_kind: Option<LinkKind>,
}

impl From<Activity> for ActivityUpdate {
    fn from(
        Activity {
            sees_target,
            is_attacking,
            is_healing,
            is_crouching,
            is_reloading,
            is_unconscious,
            is_stunned,
            is_asleep,
            is_panicking,
            is_stripped,
            role,
            link_kind,
        }: Activity,
    ) -> Self {
        Self {
            sees_target,
            is_attacking,
            is_healing,
            is_crouching,
            is_reloading,
            is_unconscious,
            is_stunned,
            is_asleep,
            is_panicking,
            is_stripped,
            role,
            link_kind,
        }
    }
}

impl From<ActivityUpdate> for Activity {
    fn from(update: ActivityUpdate) -> Self {
        let ActivityUpdate {
            sees_target,
            is_attacking,
            is_healing,
            is_crouching,
            is_reloading,
            is_unconscious,
            is_stunned,
            is_asleep,
            is_panicking,
            is_stripped,
            role,
            link_kind,
        } = update;
        Self {
            sees_target,
            is_attacking,
            is_healing,
            is_crouching,
            is_reloading,
            is_unconscious,
            is_stunned,
            is_asleep,
            is_panicking,
            is_stripped,
            role,
            link_kind,
        }
    }
}

impl StateUpdate {
    /// An agent's state, without its target.
    pub fn of(agent: &Agent) -> Self {
        let nested = agent.is_in_nested_state().then(|| agent.state_name());
        Self { state: agent.state(), nested, stage: agent.stage(), target: None }
    }
}

/// Where an agent belongs, for the peer that takes it over. An outer `None` leaves the peer's own value.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PostUpdate {
    /// Where it spawned, and its heading there in 256ths of a turn.
    pub spawn: Option<(QuantizedPosition, u8)>,
    /// The home that the game has set, or that there is none.
    pub home: Option<Option<QuantizedPosition>>,
    /// The path of its patrol route, or that there is none.
    pub route: Option<Option<Name>>,
}

/// How far an agent has got along its patrol route.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RouteProgress {
    /// The stop that it is heading for.
    pub next: u32,
    /// The last stop that it reached or skipped.
    pub last: Option<u32>,
    /// Whether it is on the way back.
    pub is_backward: bool,
    /// Whether the route has ended.
    pub is_finished: bool,
}

/// A variant, as another build can recognize it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct VariantId {
    /// The names that it goes by, the most reliable first.
    pub names: Vec<String>,
    /// Its index in the authority's list, which tells apart variants that have the same names.
    pub index: u32,
}

/// The object that an event is about.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Subject {
    /// None, or one that the peer may not know of.
    Nobody,
    /// The target in the last [`StateUpdate`], which saves sending its path again.
    Target,
    /// The node at this path.
    Path(Name),
}

/// Why an authority has no agent at a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Absence {
    /// It has not loaded one, or has left that level.
    Missing,
    /// It freed the body.
    Freed,
    /// It freed the body, which was dead.
    Killed,
}

/// One item of an update about one agent. The packet format has room for only these 16 kinds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Item {
    /// Its origin, and its heading in 256ths of a turn.
    Pose(QuantizedPosition, u8),
    /// Its meter, and its awareness of the peer's own player, in 255ths.
    Meters([u8; 2]),
    /// Where its latest target was last known to be, if the peer may know that.
    LastKnown(Option<QuantizedPosition>),
    /// Its state.
    State(StateUpdate),
    /// What it is doing.
    Activity(ActivityUpdate),
    /// Its health and maximum health.
    Health([f32; 2]),
    /// Its variant.
    Variant(Option<Arc<VariantId>>),
    /// Something that happened.
    Event(ReplicatedEvent, Subject),
    /// True when the full state has been sent and changes will follow. False when updates stop.
    Relevant(bool),
    /// A pose of the same height and heading, by the low bytes of X and Z.
    DeltaXz([u8; 2]),
    /// The same, with a new heading.
    DeltaXzHeading([u8; 2], u8),
    /// The same, with the low byte of Y too.
    DeltaXyzHeading([u8; 3], u8),
    /// A last known location of the same height, by the low bytes of X and Z.
    LastKnownDelta([u8; 2]),
    /// Where it belongs.
    Post(PostUpdate),
    /// How far it has got along its route.
    Progress(RouteProgress),
    /// The authority has no such agent, and sends nothing more until it has.
    Absent(Absence),
}

impl Item {
    /// A quantized pose.
    pub fn pose(pose: Pose) -> Self {
        Self::Pose(pose.position.into(), Self::turn(pose.heading))
    }

    /// A heading in 256ths of a turn.
    pub(crate) fn turn(heading: Vec3) -> u8 {
        (heading.x.atan2(heading.z) / TAU * 256.0).round() as i32 as u8
    }

    pub(crate) fn heading(turn: u8) -> Vec3 {
        crate::base::geometry::turned(Vec3::Z, f32::from(turn) / 256.0 * TAU)
    }

    /// An agent's meters, for a peer that has this player. They are rounded up, so that any awareness is above 0.
    pub fn meters(alert: &Awareness, player: Option<ObjectId>) -> Self {
        let awareness = player.map_or(0.0, |player| alert.awareness_of(player));
        Self::Meters([alert.level(), awareness].map(|level| (level * 255.0).ceil() as u8))
    }

    /// For an item that is sent unreliably, which of the three channels it is on: pose, meters or last known location.
    pub fn unreliable_channel(&self) -> Option<usize> {
        match self {
            Self::Pose(..) | Self::DeltaXz(_) | Self::DeltaXzHeading(..) | Self::DeltaXyzHeading(..) => Some(0),
            Self::Meters(_) => Some(1),
            Self::LastKnown(_) | Self::LastKnownDelta(_) => Some(2),
            _ => None,
        }
    }

    pub(super) fn is_valid(&self) -> bool {
        match self {
            Self::Health([health, max]) => max.is_finite() && *max > 0.0 && (0.0..=*max).contains(health),
            Self::Variant(Some(variant)) => (1..=8).contains(&variant.names.len()),
            Self::Event(event, _) => event.is_valid(),
            _ => true,
        }
    }
}
