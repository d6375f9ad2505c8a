//! The nodes that users place.
//!
//! A method that can lead to a signal takes `Gd<Self>`, not `&self`, so that no binding is held
//! when a handler calls back or frees the node.

mod agent;
mod agent_3d;
mod alert;
mod blackboard;
mod memory;
mod patrol_path_3d;
mod perception;
mod perception_3d;
mod route;
mod state_machine;
mod target_3d;

use godot::prelude::*;
pub use patrol_path_3d::{read_route, stops_fingerprint};

use crate::runtime::Member;

/// A node that stands for a part of an actor.
trait Seated: GodotClass + Bounds<Declarer = godot::obj::bounds::DeclUser> {
    fn member(&self) -> &Member;
}

fn member<T: Seated>(node: &Gd<T>) -> Member {
    node.bind().member().clone()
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
        _ => None,
    }
}
