use godot::prelude::*;

macro_rules! declare_slots {
    ($($(@$group:tt)? $(#[$($doc:tt)+])+ $name:ident;)+) => {
        pastey::paste! {
            /// Something that a ready-made enemy does, and that may have an animation.
            #[derive(Clone, Copy, Debug, PartialEq, Eq)]
            pub enum AnimationSlot {
                $([<$name:camel>],)+
            }

            impl AnimationSlot {
                pub const ALL: &[Self] = &[$(Self::[<$name:camel>]),+];

                /// The name of its property.
                pub fn name(self) -> &'static str {
                    [$(stringify!($name)),+][self as usize]
                }
            }

            /// Says which of a model's animations a `WaryEnemy3D` or a `WaryEnemy2D` plays for what.
            ///
            /// Each slot names an animation, or in an `AnimationTree` a state, a one-shot, a transition's input or a
            /// blend space. An empty slot is filled from usual names, such as `Idle` or `Armature|Run`. One that is
            /// set to `none`, or that no name fits, falls back as its help says. Enemies may share a map.
            #[derive(GodotClass)]
            #[class(init, tool, base = Resource)]
            pub struct WaryAnimationMap {
                /// How long an `AnimationPlayer` fades from one animation to the next. At 0, as the player itself says.
                #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
                #[init(val = Self::DEFAULT_BLEND_TIME)]
                pub blend_time: f64,
                $(
                    $(#[$($doc)+])+
                    $(#[export_group(name = $group)])?
                    #[export]
                    #[var(get, set)]
                    $name: PhantomVar<StringName>,
                )+
                names: [StringName; AnimationSlot::ALL.len()],
                revision: u32,
            }

            #[godot_api]
            impl WaryAnimationMap {
                $(
                    #[func]
                    fn [<get_ $name>](&self) -> StringName {
                        self.name_for(AnimationSlot::[<$name:camel>]).clone()
                    }

                    #[func]
                    fn [<set_ $name>](&mut self, name: StringName) {
                        self.names[AnimationSlot::[<$name:camel>] as usize] = name;
                        self.revision = self.revision.wrapping_add(1);
                    }
                )+
            }
        }
    };
}

declare_slots! {
    @"Movement"
    /// Standing. With none, the first frame of `walk`.
    idle;
    /// Moving slower than halfway from the profile's `patrol_speed` to its `combat_speed`. With none, `run`.
    walk;
    /// Moving faster than that. With none, `walk`.
    run;
    /// Rising in a jump. With none, `fall`.
    jump;
    /// Falling. With none, `jump`.
    fall;
    /// On a ladder. With none, `walk`.
    climb;
    @"States"
    /// Standing in `Wary.STATE_SUSPICIOUS`. With none, `searching`, or else `idle`.
    suspicious;
    /// Standing in `Wary.STATE_SEARCHING`. With none, `suspicious`, or else `idle`.
    searching;
    /// Moving while it is suspicious or searching. With none, `walk` or `run`.
    investigating;
    /// Standing in `Wary.STATE_ALERTED` or `Wary.STATE_COMBAT`. With none, `idle`.
    combat;
    /// Moving in `Wary.STATE_FLEEING`. With none, `walk` or `run`.
    fleeing;
    @"Actions"
    /// An attack, which lasts as long as this animation. A marker named `hit` in it times the blow.
    /// The profile's `attack_animation` comes first.
    attack;
    /// After damage, except during an attack. Moving cuts it short after 0.3 s.
    hurt;
    /// While it heals.
    heal;
    /// While it is stunned.
    stunned;
    /// Crouching behind low cover.
    crouch;
    /// While it stands and reloads.
    reload;
    /// While it is knocked out. The last pose is held. With none, `death`.
    unconscious;
    /// On waking. With none, the animation that it fell with is played backward.
    get_up;
    /// Once it is dead. The last pose is held. With none, `unconscious`.
    death;
}

impl WaryAnimationMap {
    pub const DEFAULT_BLEND_TIME: f64 = 0.15;

    /// As the user gave it, which may be empty.
    pub fn name_for(&self, slot: AnimationSlot) -> &StringName {
        &self.names[slot as usize]
    }

    /// Changes whenever a slot is set.
    pub fn revision(&self) -> u32 {
        self.revision
    }
}
