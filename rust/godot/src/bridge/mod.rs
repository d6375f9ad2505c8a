//! Connects nodes to the simulation of their world.
//!
//! Nodes do no per-frame work and never reach into a world. Each holds a handle, through which it reads its agent or
//! target and queues changes. The tick applies those to the [`Registry`] before it steps the worlds.

mod agent_handle;
mod bindings;
pub mod bound_keys;
pub mod clocks;
mod component_link;
pub mod component_state;
mod components;
mod crime;
pub mod history;
pub mod keys;
mod layout;
mod node_ancestry;
mod node_traits;
mod noise;
pub mod owners;
mod passages;
mod paths;
mod pending;
mod props;
mod registry;
mod review;
mod riders;
mod route_cache;
mod routes;
mod routines;
mod simulations;
mod smart_objects;
mod stats;
mod target_handle;
mod target_status;
mod world;
mod world_object;

pub use agent_handle::{AgentHandle, SharedSimulation};
pub use bindings::{AgentBinding, GodotWorld, SceneBindings};
pub use component_link::ComponentLink;
pub use components::{Components, NetRole, Possession};
pub use crime::report_crime;
pub use history::{AgentSettings, StartState};
pub use layout::AgentLayout;
pub use node_traits::{
    AgentNode, ComponentNode, EnemyNode, EvidenceNode, HealthNode, Linked, PassageNode, PatrolPathNode, PhaseEffects,
    ProjectileState, RestorableNode, SmartObjectNode, TargetNode, TreeRunnerNode, VariantSelectorNode,
    WaypointGraphNode, WorldObjectNode, ZoneNode, agent_link, any_link, component_link, is_enemy, is_evidence,
    is_restorable, sync_enemy_authority, target_handle, tree_runner_link, with_trait, zone_node,
};
pub use noise::report_noise;
pub use passages::{PassageEffects, PassageRecord, passage_node, show_passage};
pub use paths::find_path;
pub use pending::{DirtyHandles, PendingChanges, mark_world_object_dirty, queue_impulse};
pub use props::{DoorTravel, Prop, PropNode};
pub use registry::Registry;
pub use review::{may_add_target, missing_target_warning, pixel_scale, review, review_tree};
pub use routes::{CURVE_CHANGED, PatrolSettings, StopOverride, read_route};
pub use simulations::simulation_of;
pub use smart_objects::{ObjectChange, ObjectRecord, SmartObjectData, smart_object_node};
pub use stats::{STAT_NAMES, TickStats};
pub use target_handle::TargetHandle;
pub use world::{World, missing_navmesh_warning};
pub use world_object::WorldObjectData;
