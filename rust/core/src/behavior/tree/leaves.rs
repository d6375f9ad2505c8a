//! The traits through which a tree acts on its owner.

use std::any::Any;
use std::fmt::Debug;

use super::memory::NodeState;
use super::task_state::{Cursor, TaskState};
use super::{Outcome, Status};
use crate::blackboard::Key;

/// An action that may last many ticks. One value is shared by every owner of its tree.
pub(crate) trait Task<O>: Debug + Send + Sync + 'static {
    /// What it keeps for one owner while it runs.
    type State: TaskState;

    /// Starts the task. Its first tick follows at once.
    fn enter(&self, _owner: &mut O) -> Self::State {
        Self::State::default()
    }

    /// Carries on. It may be called earlier than its last status asked for, so it reads the time from the owner.
    fn tick(&self, state: &mut Self::State, owner: &mut O) -> Status;

    /// Cleans up, whether the task has ended or been aborted. There is exactly one for each enter.
    fn exit(&self, _state: &Self::State, _owner: &mut O, _outcome: Outcome) {}

    /// The keys whose changes must wake the tree.
    fn observed_keys(&self) -> Vec<Key> {
        Vec::new()
    }

    /// Whether it only writes a key, so that a condition after it in a sequence still guards that sequence.
    fn only_writes_key(&self) -> bool {
        false
    }
}

/// A [`Task`] with its state's type erased, as a tree holds it.
pub(super) trait AnyTask<O>: Any + Debug + Send + Sync {
    fn run(&self, slots: &mut [NodeState], cursor: Cursor, owner: &mut O, is_entering: bool) -> Status;
    fn end(&self, slots: &[NodeState], cursor: Cursor, owner: &mut O, outcome: Outcome);
    fn keys(&self) -> Vec<Key>;
    fn is_key_write(&self) -> bool;
    /// The room that its state needs.
    fn room(&self) -> Cursor;
}

impl<O, T: Task<O>> AnyTask<O> for T {
    fn run(&self, slots: &mut [NodeState], mut cursor: Cursor, owner: &mut O, is_entering: bool) -> Status {
        let mut state = if is_entering { self.enter(owner) } else { T::State::read(slots, &mut cursor.clone()) };
        let status = self.tick(&mut state, owner);
        state.write(slots, &mut cursor);
        status
    }

    fn end(&self, slots: &[NodeState], mut cursor: Cursor, owner: &mut O, outcome: Outcome) {
        self.exit(&T::State::read(slots, &mut cursor), owner, outcome);
    }

    fn keys(&self) -> Vec<Key> {
        self.observed_keys()
    }

    fn is_key_write(&self) -> bool {
        self.only_writes_key()
    }

    fn room(&self) -> Cursor {
        Cursor::after::<T::State>()
    }
}

/// A condition that reads more of its owner than a key.
pub(crate) trait Check<O>: Debug + Send + Sync {
    fn holds(&self, owner: &O) -> bool;

    /// Whether the answer could change without the tree being woken.
    fn needs_polling(&self, _owner: &O) -> bool {
        true
    }

    /// The keys whose changes must wake the tree, if it is an observer.
    fn observed_keys(&self) -> Vec<Key> {
        Vec::new()
    }
}

/// What a built-in service does at each run.
pub(crate) trait Update<O>: Debug + Send + Sync {
    fn run(&self, owner: &mut O);
}

/// A decorator that holds a reservation while its child runs.
pub(crate) trait Gate<O>: Debug + Send + Sync {
    /// None if the child may run, or else the decorator's status.
    fn acquire(&self, owner: &mut O, is_entering: bool) -> Option<Status>;

    fn release(&self, owner: &mut O);

    /// The key that says what is reserved.
    fn observed_key(&self) -> Key;
}
