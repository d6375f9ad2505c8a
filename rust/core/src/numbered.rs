/// An enum whose numbers are part of the public API, and are stored in users' scenes and saves.
pub trait Numbered: Copy + 'static {
    /// Every value, in the order of its number.
    const ALL: &'static [Self];

    /// The value with this number.
    fn from_number(number: i64) -> Option<Self> {
        Self::ALL.get(usize::try_from(number).ok()?).copied()
    }
}

/// Declares a [`Numbered`] enum whose first value is the default. Add values only at the end.
macro_rules! numbered {
    ($(#[$doc:meta])* $name:ident { $($(#[$value_doc:meta])* $value:ident,)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$value_doc])* $value,)+
        }

        impl $crate::Numbered for $name {
            const ALL: &'static [Self] = &[$(Self::$value),+];
        }

        impl $crate::save::Persist for $name {
            type Saved = u8;

            fn save(&self, _: &mut $crate::save::Writer) -> u8 {
                *self as u8
            }

            fn load(saved: &u8, _: &$crate::save::Reader) -> Option<Self> {
                $crate::Numbered::from_number((*saved).into())
            }
        }

        impl Default for $name {
            fn default() -> Self {
                <Self as $crate::Numbered>::ALL[0]
            }
        }
    };
}
pub(crate) use numbered;
