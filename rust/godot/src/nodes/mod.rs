//! The nodes that users place.
//!
//! A method that can lead to a signal takes `Gd<Self>`, not `&self`, so that no binding is held
//! when a handler calls back or frees the node.

mod agent;
mod agent_class;
mod alert;
mod animator;
mod belongings;
mod blackboard;
mod enemy;
mod enemy_class;
mod evidence;
mod fixture;
mod graph;
mod graph_class;
mod health;
mod memory;
mod patrol_path;
mod perception;
mod perception_class;
mod replicator;
mod route;
mod state_machine;
mod target;
mod tree_runner;
mod variant_selector;
mod volume;
mod warnings;
mod waypoint;
mod ways;
mod withdrawal;

pub use blackboard::WaryBlackboard;
pub use fixture::{Fixture, is_evidence, read_fixture};
use godot::obj::WithBaseField;
use godot::prelude::*;
pub use graph::network_of;
pub use health::WaryHealth;
pub use replicator::WaryReplicator;
pub use route::{read_route, stops_fingerprint};
use wary_core::event::Part;
use wary_twin::twin;

#[twin]
use self::{
    agent_class::WaryAgent3D, enemy_class::WaryEnemy3D, evidence::WaryEvidence3D, graph_class::WaryWaypointGraph3D,
    patrol_path::WaryPatrolPath3D, perception_class::WaryPerception3D, target::WaryTarget3D, volume::WaryVolume3D,
    waypoint::WaryWaypoint3D,
};
use crate::engine;
use crate::runtime::{Member, Seat};

/// A node that stands for a part of an actor.
trait Seated: GodotClass + Bounds<Declarer = godot::obj::bounds::DeclUser> {
    fn member(&self) -> &Member;
}

fn member<T: Seated>(node: &Gd<T>) -> Member {
    node.bind().member().clone()
}

/// Passes a notification on. Scripts may run meanwhile, and call the node.
fn notify<T: Seated + WithBaseField>(node: &mut T, what: impl Into<i32>) {
    let what = what.into();
    if Member::heeds(what) {
        let member = node.member().clone();
        let _reentrant = node.base_mut();
        member.notify(what);
    }
}

/// Says that a class keeps its [`Member`] in a field named `member`.
macro_rules! seated {
    ($class:ident) => {
        impl super::Seated for $class {
            fn member(&self) -> &crate::runtime::Member {
                &self.member
            }
        }
    };
}
use godot::obj::Bounds;
use seated;

/// Runs the same code on a node that is either twin of a class. None if it is neither.
macro_rules! as_twin {
    ($node:expr, $class:ident, $twin:pat => $body:expr) => {
        pastey::paste! {
            match $node.clone().try_cast::<$crate::nodes::[<$class 3 D>]>() {
                Ok($twin) => Some($body),
                Err(other) => match other.try_cast::<$crate::nodes::[<$class 2 D>]>() {
                    Ok($twin) => Some($body),
                    Err(_) => None,
                },
            }
        }
    };
}
use as_twin;

/// The member of a node that is a component.
pub fn component_member(node: &Gd<Node>) -> Option<Member> {
    match_class! { node.clone(),
                node @ WaryPerception3D => Some(member(&node)),
        node @ WaryPerception2D => Some(member(&node)),
                node @ alert::WaryAlert => Some(member(&node)),
                node @ memory::WaryMemory => Some(member(&node)),
                node @ state_machine::WaryStateMachine => Some(member(&node)),
                node @ blackboard::WaryBlackboard => Some(member(&node)),
                node @ health::WaryHealth => Some(member(&node)),
    node @ variant_selector::WaryVariantSelector => Some(member(&node)),
    node @ WaryReplicator => Some(member(&node)),
        _ => runner_member(node),
        }
}

/// The member of a node that is a tree runner.
pub fn runner_member(node: &Gd<Node>) -> Option<Member> {
    node.clone().try_cast::<tree_runner::WaryTreeRunner>().ok().as_ref().map(member)
}

/// The member of a node that is an agent.
pub fn agent_member(node: &Gd<Node>) -> Option<Member> {
    as_twin!(node, WaryAgent, agent => member(&agent))
}

/// The member of a node that is an agent or a component.
pub fn any_member(node: &Gd<Node>) -> Option<Member> {
    agent_member(node).or_else(|| component_member(node))
}

/// The agent of a ready enemy is not made in the editor, and its settings are the enemy's.
pub fn is_enemy(node: &Gd<Node>) -> bool {
    as_twin!(node, WaryEnemy, _ => ()).is_some()
}

/// If an agent is a ready enemy's, gives the parts that the enemy supplied any new multiplayer authority of its body.
pub fn review_supplied_authority(agent: &Gd<Node>) {
    if let Some(body) = agent.get_parent() {
        as_twin!(body, WaryEnemy, enemy => enemy.bind().supplied.follow(&body));
    }
}

/// A seat's blackboard, which is supplied now if need be. None if its nodes are all gone.
pub fn blackboard_of(seat: &Seat) -> Option<Gd<WaryBlackboard>> {
    let (own, lead) =
        seat.roster(|roster| (roster.node(Part::Blackboard), roster.occupants.first().map(|lead| lead.node)));
    own.and_then(engine::find).or_else(|| {
        let lead = engine::find::<Node>(lead?)?;

        Some(any_member(&lead)?.component(Part::Blackboard))
    })
}
