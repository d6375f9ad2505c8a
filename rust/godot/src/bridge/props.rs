//! The volumes and doors of a scene that is not running, for the editor's previews.

use glam::{Affine3A, Vec3};
use wary_core::nav::passages::Passage;
use wary_core::perception::Volume;

/// What a node will be when the game starts.
pub enum Prop {
    Volume(Volume),
    /// With how it moves, unless an animation or the game moves it.
    Door(Box<Passage>, Option<DoorTravel>),
}

/// A node that changes what guards see.
pub trait PropNode {
    /// Reads it where it now is, and changes nothing. It must be in the tree.
    fn as_placed(&self) -> Option<Prop>;
}

/// How a door's body goes from closed to open, in the world.
#[derive(Clone, Copy)]
pub enum DoorTravel {
    /// To the left, about the vertical through the hinge.
    Swing {
        hinge: Vec3,
        radians: f32,
    },
    Slide(Vec3),
}

impl DoorTravel {
    /// How far from rest the body is at a position of its `PassageState`.
    pub fn at(self, position: f32) -> Affine3A {
        match self {
            Self::Swing { hinge, radians } => {
                let turn = Affine3A::from_rotation_y(radians * position);
                Affine3A::from_translation(hinge) * turn * Affine3A::from_translation(-hinge)
            }
            Self::Slide(offset) => Affine3A::from_translation(offset * position.abs()),
        }
    }
}
