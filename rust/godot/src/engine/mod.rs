//! Every call to the engine's transforms, physics, navigation and lights, and all the `unsafe` that they need.
//!
//! The rest of the extension sees only plain nodes and the core's types, so this is the one module that knows
//! whether a world is 2D or 3D.

mod body;
mod body_snapshot;
mod carrying;
mod character;
mod curve;
mod dimension;
mod direct;
mod editor_physics;
mod light;
mod lines;
mod lowering;
mod mirror;
mod motor;
mod moving_part;
mod navigation;
mod objects;
mod optional;
mod pass_through;
mod pivot;
mod platform;
mod rigid;
mod sendable;
mod shape;
mod space;
mod spatial;
mod sweep;
mod target_body;
mod target_shapes;
pub mod values;
mod world;
mod zone_shapes;

pub use body::{Body, BodyKind, eye_transform};
pub use body_snapshot::BodySnapshot;
pub use carrying::{CarriedBody, carrier_of};
pub use character::{Character, default_collider};
pub use curve::{forward_of, stops_of_curve, world_direction};
use dimension::{ByDimension, in_dimension};
pub use dimension::{Dimension, EngineTransform, EngineVector, direction, vec3, vector};
pub use direct::{CallFailure, call_script, converts};
pub use editor_physics::{PosedColliders, sync_kinematic_bodies};
pub use godot::classes::notify::{CanvasItemNotification as Notification2D, Node3DNotification as Notification3D};
pub use light::{LightQuery, Lights};
pub use lowering::lower_shapes;
pub use mirror::Mirror;
pub use motor::{FloorCache, Momentum, MotionTester, MotorContext};
pub use moving_part::{MovingPart, global_affine, set_door_body};
pub use navigation::{GridSettings, MapWatcher, Riders, ServerPaths, grid_region_problem, set_grid_region};
pub use objects::{
    ancestry, animation_player_with, character_above, emit_signal, find, find_descendants, id_of, is_editor,
    is_physics_body, is_typed, locate, may_be_side_on, object, object_id, seed_of,
};
pub use optional::{OptionalNode, OptionalValue};
pub use pass_through::PassThrough;
pub use platform::{PlatformPoint, is_platform};
pub use rigid::Rigid;
pub use sendable::Sendable;
pub use space::{Space, StaticGeometry, SweepKind};
pub use spatial::Spatial;
pub use target_body::TargetBody;
use world::gravity_on;
pub use world::{WorldRef, default_limits};
pub use zone_shapes::{box_around, zone_shape, zone_shape_nodes};
