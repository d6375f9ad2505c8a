//! The nodes that users place.
//!
//! A method that can lead to a signal takes `Gd<Self>`, not `&self`, so that no binding is held
//! when a handler calls back or frees the node.

mod agent;
mod agent_3d;
mod alert;
mod animator;
mod blackboard;
mod enemy;
mod enemy_3d;
mod evidence_3d;
mod fixture;
mod health;
mod memory;
mod patrol_path_3d;
mod perception;
mod perception_3d;
mod route;
mod state_machine;
mod target_3d;
mod tree_runner;
mod variant_selector;
mod volume_3d;

pub use blackboard::WaryBlackboard;
pub use fixture::{Fixture, is_evidence, read_fixture};
use godot::obj::WithBaseField;
use godot::prelude::*;
pub use health::WaryHealth;
pub use patrol_path_3d::{read_route, stops_fingerprint};
use wary_core::event::Part;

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

/// The member of a node that is a component.
pub fn component_member(node: &Gd<Node>) -> Option<Member> {
    match_class! { node.clone(),
                node @ perception_3d::WaryPerception3D => Some(member(&node)),
                node @ alert::WaryAlert => Some(member(&node)),
                node @ memory::WaryMemory => Some(member(&node)),
                node @ state_machine::WaryStateMachine => Some(member(&node)),
                node @ blackboard::WaryBlackboard => Some(member(&node)),
                node @ health::WaryHealth => Some(member(&node)),
    node @ variant_selector::WaryVariantSelector => Some(member(&node)),
    _ => runner_member(node),
        }
}

/// The member of a node that is a tree runner.
pub fn runner_member(node: &Gd<Node>) -> Option<Member> {
    node.clone().try_cast::<tree_runner::WaryTreeRunner>().ok().as_ref().map(member)
}

/// A seat's blackboard, which is supplied now if need be. None if its nodes are all gone.
pub fn blackboard_of(seat: &Seat) -> Option<Gd<WaryBlackboard>> {
    let (own, lead) =
        seat.roster(|roster| (roster.node(Part::Blackboard), roster.occupants.first().map(|lead| lead.node)));
    own.and_then(engine::find).or_else(|| {
        let lead = engine::find::<Node>(lead?)?;
        let agent = lead.clone().try_cast::<agent_3d::WaryAgent3D>().ok().as_ref().map(member);
        Some(agent.or_else(|| component_member(&lead))?.component(Part::Blackboard))
    })
}
