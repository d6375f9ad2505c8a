//! A task's typed state, and how it is kept in a runner's slots.

use glam::Vec3;

use super::memory::NodeState;

/// A task's own state: one of the types below, or a struct or enum that [`task_state!`] declares.
pub(crate) trait TaskState: Default {
    fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self;
    fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor);
}

/// Gives each number of a task's state its slot. The first number of each type is in the node's own slot, and the
/// others are in extra slots, which follow those of all the nodes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cursor {
    own: usize,
    first_extra: usize,
    times: usize,
    steps: usize,
    amounts: usize,
}

impl Cursor {
    pub(super) fn new(own: usize, first_extra: usize) -> Self {
        Self { own, first_extra, ..Self::default() }
    }

    /// The cursor after a whole state, which says how much room that needs.
    pub(super) fn after<S: TaskState>() -> Self {
        let mut cursor = Self::default();
        S::read(&[], &mut cursor);
        cursor
    }

    pub(super) fn extra_slots(&self) -> usize {
        self.times.max(self.steps).max(self.amounts).saturating_sub(1)
    }

    pub(super) fn uses_step(&self) -> bool {
        self.steps > 0
    }

    fn slot(&self, count: usize) -> usize {
        if count == 1 { self.own } else { self.first_extra + count - 2 }
    }
}

macro_rules! numbers_as_task_state {
    ($($type:ty: $field:ident $count:ident;)+) => {$(
        impl TaskState for $type {
            fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
                cursor.$count += 1;
                // `Cursor::after` reads with no slots, only to count.
                slots.get(cursor.slot(cursor.$count)).map_or_else(Self::default, |slot| slot.memory.$field)
            }

            fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
                cursor.$count += 1;
                slots[cursor.slot(cursor.$count)].memory.$field = *self;
            }
        }
    )+};
}

numbers_as_task_state! {
    f64: time times;
    u32: step steps;
    f32: amount amounts;
}

impl TaskState for () {
    fn read(_: &[NodeState], _: &mut Cursor) {}

    fn write(&self, _: &mut [NodeState], _: &mut Cursor) {}
}

impl TaskState for bool {
    fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
        u32::read(slots, cursor) != 0
    }

    fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
        u32::from(*self).write(slots, cursor);
    }
}

impl TaskState for Vec3 {
    fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
        Self::new(f32::read(slots, cursor), f32::read(slots, cursor), f32::read(slots, cursor))
    }

    fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
        for part in self.to_array() {
            part.write(slots, cursor);
        }
    }
}

/// Declares a struct of [`TaskState`]s, or an enum with no data, as a task's state, which is then saved with the tree.
///
/// An enum starts at its first variant. Saves depend on the order of fields and of variants.
macro_rules! task_state {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Default)]
        $visibility struct $name {
            $($(#[$field_doc])* $field: $type,)+
        }

        const _: () = {
            use $crate::behavior::tree::{Cursor, NodeState, TaskState};

            impl TaskState for $name {
                fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
                    Self { $($field: TaskState::read(slots, cursor),)+ }
                }

                fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
                    $(self.$field.write(slots, cursor);)+
                }
            }
        };
    };
    ($(#[$doc:meta])* $visibility:vis enum $name:ident { $($(#[$variant_doc:meta])* $variant:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        $visibility enum $name {
            #[default]
            $($(#[$variant_doc])* $variant,)+
        }

        const _: () = {
            use $crate::behavior::tree::{Cursor, NodeState, TaskState};

            impl TaskState for $name {
                fn read(slots: &[NodeState], cursor: &mut Cursor) -> Self {
                    [$(Self::$variant),+].get(u32::read(slots, cursor) as usize).copied().unwrap_or_default()
                }

                fn write(&self, slots: &mut [NodeState], cursor: &mut Cursor) {
                    (*self as u32).write(slots, cursor);
                }
            }
        };
    };
}
pub(crate) use task_state;
