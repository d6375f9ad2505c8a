use std::sync::{Arc, LazyLock, OnceLock};

use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use wary_core::agent::Agent;
use wary_core::base::Name;
use wary_core::behavior::chart::Chart;
use wary_core::config::profile::{Names, Profile, Range, Setting, SettingKind};

use crate::assets::compile_cache::ChartSources;
use crate::assets::{WaryStateChart, WaryTree, WaryVariant, compile_cache};
use crate::support::report;
use crate::{assets, engine};

/// A type of setting, and the type that Godot knows it by.
trait ExposedSetting: Sized {
    type Exposed;
    fn expose(&self) -> Self::Exposed;
    fn store(value: Self::Exposed) -> Self;
}

macro_rules! exposed_as_they_are {
    ($($type:ty),+) => {$(
        impl ExposedSetting for $type {
            type Exposed = Self;
            fn expose(&self) -> Self {
                *self
            }
            fn store(value: Self) -> Self {
                value
            }
        }
    )+};
}
exposed_as_they_are!(f32, bool, u32);

impl ExposedSetting for Name {
    type Exposed = StringName;

    fn expose(&self) -> StringName {
        StringName::from(&**self)
    }

    fn store(value: StringName) -> Self {
        value.to_string().into()
    }
}

impl ExposedSetting for Names {
    type Exposed = PackedStringArray;

    fn expose(&self) -> PackedStringArray {
        self.0.iter().map(|name| GString::from(&**name)).collect()
    }

    fn store(value: PackedStringArray) -> Self {
        Self(value.as_slice().iter().map(|name| name.to_string().into()).collect())
    }
}

macro_rules! declare_class {
    ($($(@$group:tt)? $(#[$($doc:tt)+])+ $name:ident: $type:ident = $default:tt, $kind:ident;)+) => {
        declare_class! {
            settings { $($(@$group)? $(#[$($doc)+])+ $name: $type;)+ }
            behaviour {
                @"Behaviour"
                /// States and transitions to add to the stock ones, or to use in their place.
                chart: WaryStateChart;
                /// The tree that Idle runs. With none, the chart's or the stock one.
                idle_tree: WaryTree;
                /// The tree that Patrol runs. With none, the chart's or the stock one.
                patrol_tree: WaryTree;
                /// The tree that Suspicious runs. With none, the chart's or the stock one.
                suspicious_tree: WaryTree;
                /// The tree that Alerted runs. With none, the chart's or the stock one.
                alerted_tree: WaryTree;
                /// The tree that Combat runs. With none, the chart's or the stock one.
                combat_tree: WaryTree;
                /// The tree that Searching runs. With none, the chart's or the stock one.
                searching_tree: WaryTree;
                /// The tree that Fleeing runs. With none, the chart's or the stock one.
                fleeing_tree: WaryTree;
            }
        }
    };
    (
        settings { $($(@$group:tt)? $(#[$($doc:tt)+])+ $name:ident: $type:ident;)+ }
        behaviour { $($(@$own_group:tt)? $(#[$($own_doc:tt)+])+ $document:ident: $class:ident;)+ }
    ) => {
        pastey::paste! {
            /// All of an agent's tuning.
            ///
            /// Agents share a profile and never write to it. An edit applies at once to all that use it; to change
            /// one agent, give it a `duplicate()`. Angles are full cone angles.
            #[derive(GodotClass)]
            #[class(init, tool, base = Resource)]
            pub struct WaryProfile {
                $(
                    $(#[$($doc)+])+
                    $(#[export_group(name = $group)])?
                    #[export]
                    #[var(get, set)]
                    $name: PhantomVar<<$type as ExposedSetting>::Exposed>,
                )+
                $(
                    $(#[$($own_doc)+])+
                    $(#[export_group(name = $own_group)])?
                    #[export]
                    #[var(set)]
                    $document: Option<Gd<$class>>,
                )+
                /// As the user gave them, good or bad.
                values: Profile,
                sanitized: OnceLock<Arc<Profile>>,
                base: Base<Resource>,
            }

            #[godot_api]
            impl WaryProfile {
                $(
                    #[func]
                    fn [<get_ $name>](&self) -> <$type as ExposedSetting>::Exposed {
                        self.values.$name.expose()
                    }

                    #[func]
                    fn [<set_ $name>](&mut self, value: <$type as ExposedSetting>::Exposed) {
                        self.values.$name = ExposedSetting::store(value);
                        self.on_edited();
                    }
                )+
                $(
                    #[func]
                    fn [<set_ $document>](&mut self, value: Option<Gd<$class>>) {
                        self.$document = value;
                        self.on_edited();
                    }
                )+

                pub(super) fn chart_sources(&self) -> ChartSources {
                    [$(self.$document.as_ref().map(Gd::instance_id_unchecked)),+]
                }
            }
        }
    };
}
wary_core::profile_fields!(declare_class);

#[godot_api]
impl IResource for WaryProfile {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let (hint, text) = match Setting::named(&property.property_name.to_string()).map(|field| field.kind) {
            Some(SettingKind::PhysicsLayers) => (PropertyHint::LAYERS_3D_PHYSICS, String::new()),
            Some(SettingKind::NavigationLayers) => (PropertyHint::LAYERS_3D_NAVIGATION, String::new()),
            Some(SettingKind::Number(Range { min, slider_max, max, unit })) => {
                let open_ended = if max > slider_max { ",or_greater" } else { "" };
                (PropertyHint::RANGE, format!("{min},{slider_max},0.01{open_ended},suffix:{unit}"))
            }
            Some(SettingKind::Choice(choices)) => (PropertyHint::ENUM, choices.join(",")),
            Some(SettingKind::Plain) if property.variant_type == VariantType::INT => {
                (PropertyHint::RANGE, "0,10,1,or_greater".into())
            }
            Some(SettingKind::Plain | SettingKind::Names) | None => return,
        };
        property.hint_info = PropertyHintInfo { hint, hint_string: GString::from(&text) };
    }
}

impl WaryProfile {
    /// The settings and the compiled chart for a profile, or the defaults for `None`, with a variant applied.
    pub fn resolve(profile: Option<InstanceId>, variant: Option<InstanceId>) -> (Arc<Profile>, Arc<Chart<Agent>>) {
        let (tuning, sources) = Self::with_variant(profile, variant);
        let chart = compile_cache::chart(sources, tuning.stock_behavior());
        (tuning, chart)
    }

    /// The same settings, and the documents that the chart is made from.
    pub fn with_variant(profile: Option<InstanceId>, variant: Option<InstanceId>) -> (Arc<Profile>, ChartSources) {
        let profile = profile.and_then(engine::find::<Self>);
        let (tuning, sources) = Self::sanitized_settings(profile.clone());
        match variant.and_then(engine::find) {
            Some(variant) => WaryVariant::apply(variant, profile, tuning),
            None => (tuning, sources),
        }
    }

    /// A profile's valid settings and its chart sources. Reports each setting that had to be corrected.
    fn sanitized_settings(profile: Option<Gd<Self>>) -> (Arc<Profile>, ChartSources) {
        static DEFAULT: LazyLock<Arc<Profile>> = LazyLock::new(Arc::default);
        let Some(profile) = profile else { return (DEFAULT.clone(), ChartSources::default()) };
        let mut problems = Vec::new();
        let (tuning, sources) = {
            let profile = profile.bind();
            let sanitize = || {
                let sanitized;
                (sanitized, problems) = profile.values.sanitized();
                Arc::new(sanitized)
            };
            (profile.sanitized.get_or_init(sanitize).clone(), profile.chart_sources())
        };
        for problem in &problems {
            report::error(profile.instance_id(), problem);
        }
        (tuning, sources)
    }

    /// Its usable settings, and a sentence about each that had to be changed.
    pub(super) fn sanitized(&self) -> (Profile, Vec<String>) {
        self.values.sanitized()
    }

    /// What is wrong with its settings, its chart and its trees.
    pub fn problems(&self) -> Vec<String> {
        let documents = self.chart_sources().into_iter().flatten().filter_map(engine::find::<Resource>);
        let broken = documents.filter_map(|it| {
            Some(format!("{}: {}", report::describe(it.instance_id()), compile_cache::check(&it).err()?))
        });
        self.values.sanitized().1.into_iter().chain(broken).collect()
    }

    /// Whether a profile has a chart or any tree.
    pub fn has_behaviour(id: InstanceId) -> bool {
        engine::find::<Self>(id).is_some_and(|profile| profile.bind().chart_sources() != ChartSources::default())
    }

    fn on_edited(&mut self) {
        if self.sanitized.take().is_some() {
            assets::mark_edited(self.base().instance_id());
        }
        self.base_mut().emit_changed();
    }
}
