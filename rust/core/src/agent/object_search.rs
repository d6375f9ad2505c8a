//! A task's question to the simulation: which free object has one of these tags?

use glam::Vec3;

use crate::base::{Changed, Name, ObjectId};

/// It is not saved, since a task that has no answer asks again.
#[derive(Clone, Debug, Default)]
pub(crate) struct ObjectSearch {
    state: Option<Box<State>>,
    changed: Changed,
}

#[derive(Clone, Debug)]
enum State {
    Asked { tags: Vec<Name>, range: f32 },
    Answered(Option<(ObjectId, Vec3)>),
}

impl ObjectSearch {
    /// The tags and the range, until there is an answer.
    pub fn question(&self) -> Option<(&[Name], f32)> {
        if let State::Asked { tags, range } = self.state.as_deref()? { Some((tags, *range)) } else { None }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.state.is_none()
    }

    pub(super) fn ask(&mut self, tags: Vec<Name>, range: f32) {
        self.state = Some(Box::new(State::Asked { tags, range }));
    }

    pub(super) fn set_answer(&mut self, found: Option<(ObjectId, Vec3)>) {
        self.state = Some(Box::new(State::Answered(found)));
        self.changed.mark();
    }

    /// The outer `None` is no answer yet.
    pub(super) fn answer(&self) -> Option<Option<(ObjectId, Vec3)>> {
        if let State::Answered(found) = self.state.as_deref()? { Some(*found) } else { None }
    }

    pub(super) fn clear(&mut self) {
        self.state = None;
        self.changed.mark();
    }

    pub(super) fn take_changed(&mut self) -> bool {
        self.changed.take()
    }
}
