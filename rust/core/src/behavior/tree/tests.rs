//! The state that tasks keep between ticks.

use glam::Vec3;

use super::{Branch, NodeKind, Runner, Status, Task, task_state};
use crate::agent::Agent;
use crate::assets::stock_config;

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

impl Task<Agent> for Remember {
    type State = LargeState;

    fn tick(&self, state: &mut LargeState, _: &mut Agent) -> Status {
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
    let (mut agent, mut runner) = (Agent::new(stock_config()), Runner::default());
    assert_eq!(runner.tick(&tree, &mut agent), Status::BUSY);
    let saved = runner.to_saved();
    assert_eq!(saved.slots.len(), 3 + 2 * 2);

    let mut loaded = Runner::from_saved(&saved);
    assert!(loaded.reattach(Some(&tree)));
    assert_eq!(loaded.tick(&tree, &mut agent), Status::SUCCESS);
}
