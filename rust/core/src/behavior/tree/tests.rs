//! The state that tasks keep between ticks.

use std::sync::Arc;

use glam::Vec3;

use super::{Branch, Host, NodeKind, Runner, ScriptCall, ScriptNode, Status, Task, task_state};
use crate::behavior::Owner;
use crate::blackboard::Blackboard;
use crate::config::profile::Profile;

#[derive(Clone, Debug, Default)]
struct Dummy(Blackboard, Profile);

impl Owner for Dummy {
    fn now(&self) -> f64 {
        0.0
    }

    fn blackboard(&self) -> &Blackboard {
        &self.0
    }

    fn profile(&self) -> &Profile {
        &self.1
    }

    fn draw(&mut self) -> f32 {
        0.0
    }

    fn set_polled_answer(&mut self, _: u32, _: bool) {}
}

impl Host<Self> for Dummy {
    fn edit<R>(&mut self, change: impl FnOnce(&mut Self) -> R + Send) -> R {
        change(self)
    }

    fn call(&mut self, _: &Arc<ScriptNode>, _: ScriptCall) -> Status {
        unreachable!("the tree has no scripts")
    }
}

task_state! {
    enum Leg {
        Out,
        Back,
    }
}

task_state! {
    struct LargeState {
        began_at: f64,
        ends_at: f64,
        place: Vec3,
        is_set: bool,
        leg: Leg,
        count: u32,
    }
}

/// Fills its state from its number in its first tick, and succeeds in its second if all of that is still there.
#[derive(Debug)]
struct Remember(u8);

impl Task<Dummy> for Remember {
    type State = LargeState;

    fn tick(&self, state: &mut LargeState, _: &mut Dummy) -> Status {
        let (time, place, count) = (f64::from(self.0), Vec3::new(1.0, 2.0, 3.0) * f32::from(self.0), self.0.into());
        if state.leg == Leg::Out {
            *state = LargeState { began_at: time, ends_at: time + 0.5, place, is_set: true, leg: Leg::Back, count };
            return Status::BUSY;
        }
        let found = (state.began_at, state.ends_at, state.place, state.is_set, state.count);
        Status::of(found == (time, time + 0.5, place, true, count))
    }
}

#[test]
fn tasks_that_run_side_by_side_keep_their_own_large_states_through_a_save() {
    let tasks = [Remember(5), Remember(7)].map(Branch::task);
    let tree = Branch::from(NodeKind::Parallel { required: 2 }).with_children(tasks).flatten(Vec::new());
    let (mut owner, mut runner) = (Dummy::default(), Runner::default());
    assert_eq!(runner.tick(&tree, &mut owner), Status::BUSY);
    let saved = runner.to_saved();
    assert_eq!(saved.slots.len(), 3 + 2 * 2);

    let mut loaded = Runner::from_saved(&saved);
    assert!(loaded.reattach(Some(&tree)));
    assert_eq!(loaded.tick(&tree, &mut owner), Status::SUCCESS);
}
