//! The state that tasks keep between ticks.

use super::{NodeMemory, TaskState, task_state};

task_state! {
    struct FullState {
        time: f64,
        amount: f32,
        flag: bool,
    }
}

#[test]
fn a_task_reads_back_the_state_that_it_wrote() {
    let mut memory = NodeMemory::default();
    for flag in [true, false] {
        FullState { time: 1.5, amount: 0.25, flag }.write(&mut memory);
        let read = FullState::read(&memory);
        assert_eq!((read.time, read.amount, read.flag), (1.5, 0.25, flag));
    }
}
