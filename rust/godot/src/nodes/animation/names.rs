//! Guesses which of a model's animations fits a slot, from the names that artists usually give them.

use std::collections::BTreeMap;

use godot::builtin::Vector2;

use crate::assets::AnimationSlot as Slot;
use crate::support::Guarded;

const MELEE: &str = "melee swing slash strike punch stab slice chop bite kick claw";
const RANGED: &str = "shoot shooting fire firing shot ranged cast throw";
/// A name with one of these words is a transition or a special case, and not the plain animation.
const SPECIAL: &str = "start begin enter end stop exit to pose turn land sit sitting lie lying swim crawl prone block";
/// A gait with one of these words does not go ahead.
const SIDEWAYS: &str = "back backward backwards bwd left right strafe";
/// Words that say nothing about what an animation shows.
const FILLER: &str = "loop looping cycle anim animation action forward fwd a";

/// How many models' guesses are kept.
const MAX_REMEMBERED: usize = 256;

type Guesses = Vec<Option<usize>>;

/// Every enemy with the same model asks the same question as it spawns.
static GUESSED: Guarded<BTreeMap<(Vec<String>, bool), Guesses>> = Guarded::new(BTreeMap::new());

/// A slot's usual words, best first. One may stand for two words of a name, as `getup` does in `Get_Up`.
fn usual_words(slot: Slot, is_melee: bool) -> impl Iterator<Item = &'static str> {
    let lists: &[&str] = match slot {
        Slot::Idle => &["idle idling stand standing hover default"],
        Slot::Walk => &["walk walking move moving movement locomotion patrol fly flying"],
        Slot::Run => &["run running jog jogging sprint sprinting chase"],
        Slot::Jump => &["jump jumping airjump leap"],
        Slot::Fall => &["fall falling airborne"],
        Slot::Climb => &["climb climbing ladder"],
        Slot::Suspicious => &["suspicious alert listen curious"],
        Slot::Searching => &["searching search lookaround lookingaround"],
        Slot::Investigating => &["investigating investigate sneak sneaking prowl"],
        Slot::Combat => &["combat aim aiming fight fighting"],
        Slot::Fleeing => &["fleeing flee runaway panic"],
        Slot::Attack if is_melee => &["attack attacking", MELEE, RANGED],
        Slot::Attack => &[RANGED, "attack attacking", MELEE],
        Slot::Hurt => &["hurt hit hitreact hitreaction gethit takehit damage damaged takedamage flinch impact pain"],
        Slot::Heal => &["heal healing bandage"],
        Slot::Stunned => &["stunned stun dizzy dazed stagger"],
        Slot::Crouch => &["crouch crouching crouched duck cover"],
        Slot::Reload => &["reload reloading"],
        Slot::Unconscious => &["unconscious knockout knockedout knockdown ko faint"],
        Slot::GetUp => &["getup gettingup standup standingup wakeup wake"],
        Slot::Death => &["death die dying dead defeat killed destroy destroyed explode"],
    };
    lists.iter().flat_map(|list| list.split(' '))
}

/// Splits a name at its punctuation, and where a capital follows a small letter.
fn split_words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut is_after_lower = false;
    for letter in name.chars() {
        if letter.is_uppercase() && is_after_lower {
            spaced.push(' ');
        }
        is_after_lower = letter.is_lowercase();
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(String::from).collect()
}

/// The lower-case words of a name, without numbers, or the library and the armature that an importer puts before it.
fn words_of(name: &str) -> Vec<String> {
    let split = |part: &str| -> Vec<String> {
        split_words(&part.replace(char::is_numeric, " ")).iter().map(|word| word.to_lowercase()).collect()
    };
    // Mixamo gives every clip one name, so its library has the telling one.
    let is_telling = |words: &Vec<String>| {
        !matches!(words.concat().as_str(), "" | "mixamocom" | "take" | "layer" | "baselayer" | "animation")
    };
    let words = name.rsplit(['/', '|']).map(split).find(is_telling).unwrap_or_default();
    let mut joined: Vec<String> = Vec::new();
    for word in words {
        let is_usual = |pair: &str| Slot::ALL.iter().any(|&slot| usual_words(slot, false).any(|usual| usual == pair));
        match joined.last_mut() {
            Some(last) if is_usual(&format!("{last}{word}")) => last.push_str(&word),
            _ => joined.push(word),
        }
    }
    joined.retain(|word| !is_in(FILLER, word));
    joined
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|entry| entry == word)
}

/// How badly a name fits a slot, or None if it does not.
fn misfit(slot: Slot, words: &[String], is_melee: bool) -> Option<[usize; 3]> {
    let has = |slot| usual_words(slot, is_melee).position(|usual| words.iter().any(|word| word == usual));
    let rank = has(slot)?;
    let is_gait = |slot| matches!(slot, Slot::Walk | Slot::Run | Slot::Investigating | Slot::Fleeing);
    // `Crouch_Idle` is a crouch and not the idle, and `Crouch_Walk` is neither a crouch nor the walk.
    let is_rival = |other: Slot| match (slot, other) {
        (Slot::Attack, Slot::Idle) => true,
        (_, Slot::Idle) | (Slot::Death, _) | (Slot::Attack, Slot::Combat) => false,
        (Slot::Investigating | Slot::Fleeing, Slot::Walk | Slot::Run) | (Slot::Run, Slot::Walk) => false,
        _ => other != slot,
    };
    let is_special = |word: &String| is_in(SPECIAL, word) || (is_gait(slot) && is_in(SIDEWAYS, word));
    if words.iter().any(is_special) || Slot::ALL.iter().any(|&other| is_rival(other) && has(other).is_some()) {
        return None;
    }
    let other_weapon = if is_melee { RANGED } else { MELEE };
    let is_other_weapon = slot == Slot::Attack && words.iter().any(|word| is_in(other_weapon, word));
    Some([is_other_weapon.into(), words.len(), rank])
}

/// For each slot, the index of the name that fits it best.
pub(super) fn guess(names: &[String], is_melee: bool) -> Guesses {
    GUESSED.with(|guessed| {
        if guessed.len() >= MAX_REMEMBERED {
            guessed.clear();
        }
        guessed.entry((names.to_vec(), is_melee)).or_insert_with(|| best_fits(names, is_melee)).clone()
    })
}

fn best_fits(names: &[String], is_melee: bool) -> Guesses {
    let words: Vec<_> = names.iter().map(|name| words_of(name)).collect();
    let best = |&slot| {
        let fit = |index: usize| Some((misfit(slot, &words[index], is_melee)?, names[index].len(), index));
        (0..names.len()).filter_map(fit).min().map(|(.., index)| index)
    };
    Slot::ALL.iter().map(best).collect()
}

/// The stem of a name such as `walk_down` or `BackLeftIdle`, and the way that it faces on the screen.
pub(super) fn split_side(name: &str) -> Option<(String, Vector2)> {
    let (library, title) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    let mut side = Vector2::ZERO;
    let mut stem = Vec::new();
    for word in split_words(title) {
        match word.trim_start_matches(|letter: char| letter.is_ascii_digit()).to_ascii_lowercase().as_str() {
            "right" | "east" => side.x = 1.0,
            "left" | "west" => side.x = -1.0,
            "side" if side.x == 0.0 => side.x = 1.0,
            "side" => {}
            "up" | "back" | "north" => side.y = -1.0,
            "down" | "front" | "south" => side.y = 1.0,
            _ => stem.push(word),
        }
    }
    Some((format!("{library}{}", stem.join("_")), side.try_normalized()?)).filter(|_| !stem.is_empty())
}
