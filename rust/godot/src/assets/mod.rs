//! The data classes that users edit, their RON files, and the cache of their compiled forms.

mod documents;
mod edits;
mod resources;

pub use documents::classes::{
    WaryBlackboardPlan, WaryComposite, WaryCondition, WaryDecorator, WaryQuery, WaryQueryTest, WaryService,
    WaryStateChart, WaryTask, WaryTree,
};
pub use documents::{
    compile_cache, file_of, note_file_moved, record_of, register_formats, reload_changed_files, script_variables,
    share_source, unregister_formats,
};
pub use edits::{AssetEdits, mark_edited};
pub use resources::{
    AnimationSlot, WaryAnimationMap, WaryAttack2D, WaryAttack3D, WaryPatrolStop2D, WaryPatrolStop3D, WaryProfile,
    WaryRoutine, WaryRoutineEntry, WaryStimulus2D, WaryStimulus3D, WaryVariant, find_variant, new_attack, new_stimulus,
    variant_identity,
};
