//! An actor on a peer that is not its authority. It never thinks, and shows what it is told.

use glam::Vec3;

use super::Actor;
use crate::ObjectId;
use crate::body::Pose;
use crate::event::Event;
use crate::patrol::Progress;
use crate::replication::{Deeds, Item, Mind, Post, RouteProgress, Subject};
use crate::state::StateMachine;

impl Actor {
    /// Its state, for peers, without its target.
    pub fn mind(&self) -> Mind {
        let nested = (self.machine.index != self.state() as usize).then(|| self.state_name());
        Mind { state: self.state(), nested, stage: self.stage, target: None }
    }

    /// How far it has got along its route, for peers.
    pub(crate) fn route_progress(&self) -> RouteProgress {
        let Progress { next, last, backward, finished, .. } = self.progress;
        RouteProgress {
            next: next as u32,
            last: last.map(|last| last as u32),
            is_backward: backward,
            is_finished: finished,
        }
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
            Item::Cue(cue, Subject::Target) => self.emit(cue.into_event(self.target())),
            Item::Cue(cue, _) => self.emit(cue.into_event(subject)),
            Item::Progress(progress) => self.mirror_progress(progress),
            // The rest are for its body and its nodes.
            _ => return,
        }
        self.publish();
    }

    /// Takes the authority's post, to keep if this peer takes over. `seed` starts its random stream, as a first tick would.
    pub fn mirror_post(&mut self, post: &Post, seed: u64) {
        if let Some((place, turn)) = post.spawn {
            if self.is_new() {
                self.arrive(seed);
            }
            self.home.spawn = Some(Pose { position: place.into(), heading: Item::heading(turn), settled: true });
        }
        if let Some(home) = post.home {
            self.home.chosen = home.map(Vec3::from);
        }
        self.publish();
    }

    /// Progress that does not fit this peer's copy of the route is ignored.
    fn mirror_progress(&mut self, RouteProgress { next, last, is_backward, is_finished }: RouteProgress) {
        let stops = self.route().map_or(0, |route| route.stops.len());
        let (next, last) = (next as usize, last.map(|last| last as usize));
        if next.max(last.unwrap_or(0)) < stops {
            self.progress = Progress { next, last, backward: is_backward, on_route: false, finished: is_finished };
        }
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
    pub fn mirror_motion(&mut self, pose: Pose, velocity: Vec3, delta: f64) {
        (self.pose, self.now) = (pose, self.now + delta);
        self.mover.show(velocity, pose.heading);
    }
}
