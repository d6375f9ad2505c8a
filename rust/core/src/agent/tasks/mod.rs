//! The built-in tasks, a file for each. They read keys and memory, and never a target itself.
//!
//! `docs/contributing.md` shows how to add one.

/// Declares each file as a module, and registers its classes with the compiler and the engine.
macro_rules! register {
    ($($file:ident,)+) => {
        $(pub mod $file;)+

        pub(super) fn classes() -> Vec<($crate::document::Class, super::nodes::Compile)> {
            [$($file::classes()),+].into_iter().flatten().collect()
        }

        #[doc(hidden)]
        #[macro_export]
        macro_rules! task_classes {
            ($then:ident) => {
                $($crate::agent::tasks::$file::declarations!($then);)+
            };
        }
        pub use task_classes as declarations;
    };
}

// In the order of the editor's menu.
register! {
    wait,
    stay,
    move_to,
    face,
    look_around,
    patrol,
    go_to_post,
    objects,
    search_area,
    run_away,
    civilian,
    call_reinforcements,
    attack,
    aim,
    take_cover,
    reload,
    heal,
    run_query,
    set_key,
    send_event,
    engine,
}
