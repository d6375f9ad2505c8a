//! The state that a node keeps for one owner between ticks.

/// Room for one time, one whole number and one amount. It is inline, so that starting a task allocates nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct NodeMemory {
    pub time: f64,
    /// A count, an id, or for a composite the child that is running.
    pub step: u32,
    pub amount: f32,
}

impl NodeMemory {
    pub const TIME: u8 = 1;
    pub const STEP: u8 = 2;
    pub const AMOUNT: u8 = 4;

    /// Migrates the memory of a node that does not use `step`. A save with no `amount` has that number's bits there.
    pub(super) fn migrate_amount(&mut self) {
        let amount = f32::from_bits(std::mem::take(&mut self.step));
        if amount.is_normal() {
            self.amount = amount;
        }
    }
}

/// A task's own state: one of the types below, or a struct of them that [`task_state!`] declares.
pub(crate) trait TaskState: Default {
    /// The fields of a [`NodeMemory`] that it takes up.
    const FIELDS: u8;

    fn read(memory: &NodeMemory) -> Self;
    fn write(&self, memory: &mut NodeMemory);
}

impl TaskState for () {
    const FIELDS: u8 = 0;

    fn read(_: &NodeMemory) {}

    fn write(&self, _: &mut NodeMemory) {}
}

macro_rules! numbers_as_task_state {
    ($($type:ty: $field:ident $bit:ident;)+) => {$(
        impl TaskState for $type {
            const FIELDS: u8 = NodeMemory::$bit;

            fn read(memory: &NodeMemory) -> Self {
                memory.$field
            }

            fn write(&self, memory: &mut NodeMemory) {
                memory.$field = *self;
            }
        }
    )+};
}

numbers_as_task_state! {
    f64: time TIME;
    u32: step STEP;
    f32: amount AMOUNT;
}

impl TaskState for bool {
    const FIELDS: u8 = NodeMemory::STEP;

    fn read(memory: &NodeMemory) -> Self {
        memory.step != 0
    }

    fn write(&self, memory: &mut NodeMemory) {
        memory.step = u32::from(*self);
    }
}

/// Declares a struct as a task's state, which is then saved with the tree.
///
/// It may have one `f64`, one `f32`, and one of `u32`, `bool` and `MoveId`. A second of any fails to compile.
macro_rules! task_state {
    ($(#[$doc:meta])* $visibility:vis struct $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty,)+ }) => {
        $(#[$doc])*
        #[derive(Default)]
        $visibility struct $name {
            $($(#[$field_doc])* $field: $type,)+
        }

        const _: () = {
            use $crate::behavior::tree::{NodeMemory, TaskState};

            impl TaskState for $name {
                const FIELDS: u8 = 0 $(| <$type>::FIELDS)+;

                fn read(memory: &NodeMemory) -> Self {
                    Self { $($field: TaskState::read(memory),)+ }
                }

                fn write(&self, memory: &mut NodeMemory) {
                    $(self.$field.write(memory);)+
                }
            }

            assert!(
                <$name>::FIELDS == 0 $(+ <$type>::FIELDS)+,
                "a task's state has room for one f64, one f32, and one u32, bool or MoveId"
            );
        };
    };
}
pub(crate) use task_state;

crate::save::persist! {
    NodeMemory as NodeMemory { time, step, amount }
}
