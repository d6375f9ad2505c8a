//! The methods that scripts override. They are declared for the editor's help and completion, but called by name, since
//! godot-rust would panic at a result of the wrong type.

#![expect(unused_variables, reason = "the editor shows the parameters' names")]

use godot::prelude::*;

use super::script_context::WaryContext;
use crate::assets::{WaryComposite, WaryCondition, WaryDecorator, WaryQueryTest, WaryService, WaryTask};
use crate::scripting::status;

#[godot_api(secondary)]
impl WaryTask {
    /// The task starts. Its first `_tick()` follows at once.
    #[func(virtual)]
    fn enter(&self, context: Gd<WaryContext>) {}

    /// Called in each physics tick until it returns `Wary.SUCCESS` or `Wary.FAILURE` in place of `Wary.RUNNING`.
    ///
    /// `delta` is the time since the last call, and 0 in the first. Without this method, the task succeeds at once.
    #[func(virtual)]
    fn tick(&self, context: Gd<WaryContext>, delta: f64) -> i64 {
        status::SUCCESS
    }

    /// The task was running when the game was saved, and has been loaded with its variables. It comes in place of `_enter()`.
    ///
    /// Make here what a save cannot hold, such as a tween or a connection.
    #[func(virtual)]
    fn resume(&self, context: Gd<WaryContext>) {}

    /// The task has ended, with `Wary.SUCCESS`, `Wary.FAILURE` or `Wary.ABORTED`. Called once for each `_enter()`.
    #[func(virtual)]
    fn exit(&self, context: Gd<WaryContext>, status: i64) {}
}

#[godot_api(secondary)]
impl WaryCondition {
    /// Whether the condition is true. With an `abort`, it is asked at least ten times a second while that matters.
    #[func(virtual)]
    fn check(&self, context: Gd<WaryContext>) -> bool {
        false
    }
}

#[godot_api(secondary)]
impl WaryDecorator {
    /// The decorator starts.
    #[func(virtual)]
    fn enter(&self, context: Gd<WaryContext>) {}

    /// The child is about to start. Return `Wary.RUNNING` to let it, or `Wary.SUCCESS` or `Wary.FAILURE` to end now.
    #[func(virtual)]
    fn before_child(&self, context: Gd<WaryContext>) -> i64 {
        status::RUNNING
    }

    /// The child has ended with `status`. Return the decorator's own result, or `Wary.RUNNING` to run the child again.
    #[func(virtual)]
    fn after_child(&self, context: Gd<WaryContext>, status: i64) -> i64 {
        status
    }

    /// The decorator has ended, with `Wary.SUCCESS`, `Wary.FAILURE` or `Wary.ABORTED`. Called once for each `_enter()`.
    #[func(virtual)]
    fn exit(&self, context: Gd<WaryContext>, status: i64) {}
}

#[godot_api(secondary)]
impl WaryComposite {
    /// The composite starts.
    #[func(virtual)]
    fn enter(&self, context: Gd<WaryContext>) {}

    /// The index in `children` of the child to run next, or -1 to end. `children` has only those that are enabled.
    ///
    /// `last_child` has ended with `status`. In the first call they are -1 and `Wary.RUNNING`.
    #[func(virtual)]
    fn next_child(&self, context: Gd<WaryContext>, last_child: i64, status: i64) -> i64 {
        -1
    }

    /// Asked in each tick after its first while a child runs. True aborts it, and `_next_child()` gets `Wary.ABORTED`.
    #[func(virtual)]
    fn should_abort_child(&self, context: Gd<WaryContext>, child: i64) -> bool {
        false
    }

    /// The composite's own result, once there is no next child. `status` is `Wary.SUCCESS` if the last child
    /// succeeded, and otherwise `Wary.FAILURE`.
    #[func(virtual)]
    fn finish(&self, context: Gd<WaryContext>, status: i64) -> i64 {
        status
    }

    /// The composite has ended, with `Wary.SUCCESS`, `Wary.FAILURE` or `Wary.ABORTED`. Called once for each `_enter()`.
    #[func(virtual)]
    fn exit(&self, context: Gd<WaryContext>, status: i64) {}
}

#[godot_api(secondary)]
impl WaryService {
    /// Called when the service's node starts, with a `delta` of 0, and then at each `interval` while that runs.
    #[func(virtual)]
    fn tick(&self, context: Gd<WaryContext>, delta: f64) {}
}

#[godot_api(secondary)]
impl WaryQueryTest {
    /// The test's value at a global position: a number from `minimum` to `maximum`. `NAN` always rules the place out.
    /// A script that declares no return type may return true for 1, and false for `NAN`.
    ///
    /// It is called last, and only for places that could still be in the answer.
    #[func(virtual)]
    fn test(&self, context: Gd<WaryContext>, location: Variant) -> f64 {
        1.0
    }
}
