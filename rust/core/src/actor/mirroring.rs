//! An actor on a peer that is not its authority. It never thinks, and shows what it is told.

use glam::Vec3;

use super::Actor;
use crate::ObjectId;
use crate::event::Event;
use crate::replication::{Deeds, Item, Mind};
use crate::state::StateMachine;

impl Actor {
    /// Its state, for peers. `target` is the path of its target.
    pub fn mind(&self, target: Option<String>) -> Mind {
        let nested = (self.machine.index != self.state() as usize).then(|| self.state_name());
        Mind { state: self.state(), nested, stage: self.stage, target }
    }

    /// What it is in the middle of, or on a peer what it has been told of that.
    pub fn deeds(&self) -> Deeds {
        self.told.filter(|_| self.setup.is_puppet).unwrap_or_else(|| Deeds {
            sees_target: self.sees_target(),
            is_attacking: self.is_attacking(),
            is_healing: self.is_healing(),
            is_stunned: self.is_stunned(),
            role: self.role,
            link_kind: self.mover.link_kind(),
        })
    }

    /// Shows a piece of news. `subject` is the object that it names, or for meters the peer's own player.
    ///
    /// While it `is_catching_up`, no cues say how it got here, and it makes its own.
    pub fn mirror(&mut self, item: Item, subject: Option<ObjectId>, is_catching_up: bool) {
        match item {
            Item::Meters(levels) => self.alert.show(levels.map(|level| f32::from(level) / 255.0), subject),
            Item::LastKnown(place) => self.concern.last_known = place.map(Vec3::from),
            Item::Mind(mind) => self.mirror_mind(&mind, subject, is_catching_up),
            Item::Deeds(deeds) => self.told = Some(deeds),
            Item::Cue(mut event, _) => {
                event.subject_mut().into_iter().for_each(|own| *own = subject.unwrap_or(ObjectId(0)));
                self.emit(event);
            }
            // The rest are for its body and its nodes.
            _ => return,
        }
        self.publish();
    }

    fn mirror_mind(
        &mut self,
        Mind { state, nested, stage, .. }: &Mind,
        target: Option<ObjectId>,
        is_catching_up: bool,
    ) {
        let index = self
            .setup
            .chart
            .0
            .state_names()
            .position(|name| Some(name) == nested.as_deref())
            .unwrap_or(*state as usize);
        let changes = [
            (*state != self.state()).then_some(Event::StateChanged(self.state(), *state)),
            (index != self.machine.index).then(|| Event::StateEntered(self.setup.chart.0.states[index].name.clone())),
            (*stage != self.stage).then_some(Event::StageChanged(self.stage, *stage)),
            (target != self.target()).then(|| target.map_or(Event::TargetLost, Event::TargetAcquired)),
        ];
        changes.into_iter().flatten().filter(|_| is_catching_up).for_each(|event| self.emit(event));
        if index != self.machine.index {
            self.machine = StateMachine { state: *state, index, entered_at: self.now, verdicts: 0 };
        }
        (self.stage, self.concern.target) = (*stage, target);
    }

    /// Shows how its body is being moved, and lets its clock run.
    pub fn mirror_motion(&mut self, pose: crate::body::Pose, velocity: Vec3, delta: f64) {
        (self.pose, self.now) = (pose, self.now + delta);
        self.mover.show(velocity, pose.heading);
    }
}
