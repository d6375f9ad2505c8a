//! Every setting of a profile, with its default and its help. Nothing else lists them.

/// Hands the list of settings to the macro `$then`, which builds a struct or a class from it.
///
/// Each entry is `name: type = default, kind;`, and `@"Group"` opens a group. Users' scenes leave
/// out values that equal a default, so a released default can never change.
#[macro_export]
macro_rules! profile_fields {
    ($then:ident) => {
        $then! {
            /// The side that the agent is on. Other factions are hostile unless a relation says otherwise.
            faction: Name = "guards", PLAIN;

            @"Sight"
            /// Whether the agent sees.
            sight_enabled: bool = true, PLAIN;
            /// How far away a target can first be seen. Detection there is a quarter as fast as at the eye.
            sight_range: f32 = 20.0f32, METRES;
            /// How far a target that is already seen stays in sight. At least `sight_range`.
            lose_sight_range: f32 = 25.0f32, METRES;
            /// The full width of the vision cone.
            field_of_view: f32 = 120.0f32, WIDTH;
            /// The full height of the vision cone.
            vertical_field_of_view: f32 = 90.0f32, HEIGHT;
            /// The full width of the inner cone, in which detection runs at full speed.
            focus_angle: f32 = 60.0f32, WIDTH;
            /// Multiplies the speed of detection outside the inner cone.
            peripheral_factor: f32 = 0.4f32, SHARE;
            /// Within this distance of the eye a target is noticed in any direction.
            proximity_range: f32 = 1.5f32, METRES;
            /// A target with less light on it than this is not seen, except within `proximity_range`.
            darkness_threshold: f32 = 0.05f32, SHARE;
            /// Whether the agent notices bodies, others being hurt, and whatever has a `WaryEvidence3D` or `WaryEvidence2D`.
            evidence_enabled: bool = true, PLAIN;
            /// The physics layers that block sight.
            occlusion_mask: u32 = 1u32, PHYSICS_LAYERS;
            /// How long a fully visible target right before the eye takes to fill the meter.
            detection_time: f32 = 1.0f32, PERIOD;
            /// The time between looks while nobody is in sight. Longer is cheaper, and may miss a dash.
            look_interval: f32 = 0.1f32, PERIOD;

            @"Other Senses"
            /// Whether the agent hears noises.
            hearing_enabled: bool = true, PLAIN;
            /// Multiplies the distance at which every noise is heard.
            hearing_sensitivity: f32 = 1.0f32, FACTOR;
            /// Whether the agent reacts to damage.
            damage_enabled: bool = true, PLAIN;
            /// Whether the agent feels a hostile target that bumps into it.
            touch_enabled: bool = true, PLAIN;
            /// Whether the agent tells allies what it sees, and listens to them.
            team_enabled: bool = true, PLAIN;
            /// How far a detection is passed to allies.
            team_range: f32 = 10.0f32, METRES;
            /// How late an ally's detection reaches this agent.
            team_delay: f32 = 0.5f32, SECONDS;
            /// How far off the location in an ally's detection may be.
            team_error: f32 = 2.0f32, METRES;

            @"Alert"
            /// The meter's level at which a glimpse is investigated.
            suspicious_threshold: f32 = 0.25f32, THRESHOLD;
            /// The meter's level at which the agent is sure of an intruder.
            alerted_threshold: f32 = 0.6f32, THRESHOLD;
            /// The meter's level at which the agent attacks.
            combat_threshold: f32 = 1.0f32, THRESHOLD;
            /// How long the meter keeps its level after the last stimulus.
            alert_hold_time: f32 = 2.0f32, SECONDS;
            /// How fast the meter then falls.
            alert_decay: f32 = 0.15f32, RATE;
            /// How long the agent stays warier after a fight.
            wary_time: f32 = 30.0f32, SECONDS;
            /// Multiplies the speed of detection during `wary_time`.
            wary_factor: f32 = 1.5f32, FACTOR;

            @"Memory"
            /// How long a target's last known location is remembered.
            target_memory_time: f32 = 30.0f32, PERIOD;
            /// How long damage is held against whoever dealt it.
            threat_memory_time: f32 = 60.0f32, PERIOD;
            /// How long a point to investigate is remembered.
            point_memory_time: f32 = 20.0f32, PERIOD;

            @"Movement"
            /// The speed on a route, and on the way back to a post.
            patrol_speed: f32 = 2.0f32, SPEED;
            /// The speed while Suspicious.
            investigate_speed: f32 = 3.0f32, SPEED;
            /// The speed while Searching.
            search_speed: f32 = 3.5f32, SPEED;
            /// The speed while Alerted, in Combat or Fleeing.
            combat_speed: f32 = 4.5f32, SPEED;
            /// How fast the body gains and loses speed. 0 is at once.
            acceleration: f32 = 0.0f32, ACCELERATION;
            /// The tallest step or kerb that the body walks up and down. On a navigation mesh it manages a quarter more, because a bake rounds heights.
            step_height: f32 = 0.4f32, STEP;
            /// How fast the body turns.
            turn_speed: f32 = 360.0f32, TURN_RATE;
            /// How near to its goal a move ends. Raise it for bodies that steer wide, such as vehicles.
            arrival_distance: f32 = 0.3f32, METRES;
            /// Whether the agent steers round other agents. They steer round it either way.
            avoidance_enabled: bool = true, PLAIN;
            /// The navigation layers that the agent may walk on.
            navigation_layers: u32 = 1u32, NAVIGATION_LAYERS;

            @"Doors and Links"
            /// Whether the agent opens the doors on its path. If not, it uses only those that stand open.
            opens_doors: bool = true, PLAIN;
            /// The names of the keys that the agent has. It opens a locked door whose `key` is one of them.
            door_keys: Names = [], NAMES;
            /// Whether the agent climbs a `WaryLadder3D` or `WaryLadder2D`.
            uses_ladders: bool = true, PLAIN;
            /// Whether the agent calls and rides a `WaryLift3D` or `WaryLift2D`.
            uses_lifts: bool = true, PLAIN;

            @"Jumping and Flying"
            /// The highest ledge or hurdle that the agent jumps on a waypoint graph. 0 is never to jump.
            jump_height: f32 = 2.0f32, METRES;
            /// The widest gap that it jumps.
            jump_distance: f32 = 4.0f32, METRES;
            /// The furthest down that it drops or jumps.
            drop_height: f32 = 5.0f32, METRES;
            /// Whether it flies, with no gravity: straight where it can, and otherwise along a waypoint graph's fly links.
            can_fly: bool = false, PLAIN;

            @"Investigation"
            /// How long a suspicious agent stands and stares before it walks over.
            reaction_time: f32 = 0.6f32, SECONDS;
            /// A suspicious agent walks to what it noticed only within this distance.
            suspicion_range: f32 = 30.0f32, METRES;
            /// How long a suspicious agent looks round before it gives up.
            look_around_time: f32 = 3.0f32, SECONDS;
            /// How long a search lasts, from reaching the place.
            search_duration: f32 = 10.0f32, SECONDS;
            /// How far from that place a search goes.
            search_radius: f32 = 8.0f32, METRES;
            /// After this many noises or clues that came to nothing, the agent stays put at the next. 0 is never.
            trick_limit: u32 = 2u32, PLAIN;
            /// How long after the last of those it stays wise to them.
            trick_memory_time: f32 = 60.0f32, SECONDS;
            /// How long after one of the agent's barks its squad does not make the same one.
            bark_interval: f32 = 6.0f32, SECONDS;

            @"Activities and Alarms"
            /// The tags of the smart objects that the agent passes the time with while it is calm.
            activities: Names = [], NAMES;
            /// How far from its post, or from where it is on its route, those objects may be.
            activity_range: f32 = 20.0f32, METRES;
            /// How long after an activity the agent keeps to its route, and leaves that object to others.
            activity_interval: f32 = 15.0f32, SECONDS;
            /// How long it waits for a relief or a partner, besides the time for their walk, before it goes to look.
            patience: f32 = 10.0f32, SECONDS;
            /// While it is asleep, this multiplies how far it sees and hears, and how fast it detects.
            sleep_factor: f32 = 0.2f32, SHARE;
            /// Whether it opens hiding places. Turn it off for one that has no hands.
            opens_hiding_places: bool = true, PLAIN;
            /// Whether it puts right the evidence that it finds, if that has a smart object.
            restores_evidence: bool = true, PLAIN;
            /// Evidence that has been put right this many times starts a search when the agent finds it again. 0 is never.
            restore_limit: u32 = 2u32, PLAIN;
            /// How long after the last of those times they still count.
            restore_memory_time: f32 = 300.0f32, SECONDS;
            /// Whether it raises a `WaryAlarm3D` or `WaryAlarm2D` over an intruder or a body.
            raises_alarms: bool = true, PLAIN;
            /// How far off an alarm may be for the agent to run to it. At 0, or if it cannot move, it raises alarms from where it is.
            alarm_range: f32 = 30.0f32, METRES;

            @"Disguises and Crimes"
            /// Whether the agent goes by zones. Turn it off for one that no disguise fools, such as a monster.
            zones_enabled: bool = true, PLAIN;
            /// The disguises that make its meter rise even where they are allowed.
            sees_through: Names = [], NAMES;
            /// The disguise that a player can take from its body, with the target's `take_disguise()`.
            outfit: Name = "", PLAIN;
            /// Within this distance it notices the `suspicion` of a target that it would otherwise leave alone.
            scrutiny_range: f32 = 6.0f32, METRES;
            /// How long a trespasser who has been warned may go without getting any nearer to the way out.
            trespass_time: f32 = 10.0f32, PERIOD;
            /// How long after a crime it still knows of it. 0 is for ever.
            crime_memory_time: f32 = 0.0f32, SECONDS;

            @"Civilian"
            /// Whether the agent is a civilian, who never fights or searches, but stares, flees and tells the guards of its faction.
            is_civilian: bool = false, PLAIN;
            /// How far off a guard may be for a civilian to run to it. At 0, it tells only one that it passes.
            report_range: f32 = 50.0f32, METRES;
            /// How long a civilian stays frightened.
            panic_time: f32 = 20.0f32, PERIOD;
            /// A civilian panics when it sees another do so within this distance. 0 is never.
            panic_range: f32 = 8.0f32, METRES;

            @"Following"
            /// How far behind its `leader` the agent keeps.
            follow_distance: f32 = 2.0f32, METRES;
            /// Whether a follower starts no fight until its leader has been found out.
            holds_fire: bool = false, PLAIN;

            @"Combat"
            /// A target that is seen starts Combat only within this distance.
            aggression_range: f32 = 15.0f32, METRES;
            /// The distance that a ranged agent closes to and attacks from.
            combat_range: f32 = 8.0f32, METRES;
            /// Whether an agent with no target goes for the first target of the faction `player`, wherever that is.
            hunt_enabled: bool = false, PLAIN;
            /// How long the target may go unseen before Combat becomes a search.
            lost_target_timeout: f32 = 3.0f32, SECONDS;
            /// How far a call for reinforcements carries.
            reinforcement_range: f32 = 20.0f32, METRES;
            /// How long a call to allies takes. Death, a knock-out or a stun cuts it off.
            call_delay: f32 = 0.5f32, SECONDS;
            /// How far from its post, route or leader the agent goes before it turns back. 0 is no limit.
            leash_range: f32 = 0.0f32, METRES;

            @"Attacks"
            /// Which stock tree Combat runs: a `Wary.ATTACK_` constant.
            attack_style: u32 = 0u32, ATTACK_STYLE;
            /// What `attack_requested` says that each attack is worth.
            attack_damage: f32 = 10.0f32, DAMAGE;
            /// The least time from the start of one attack to the next, except in bursts.
            attack_interval: f32 = 1.0f32, PERIOD;
            /// The time from the start of an attack to its blow. A marker named `hit` in the animation comes before this.
            attack_windup: f32 = 0.3f32, SECONDS;
            /// How long an attack with no animation lasts.
            attack_duration: f32 = 0.6f32, SECONDS;
            /// An animation of an `AnimationPlayer` on the body. An attack ends with it.
            attack_animation: Name = "", PLAIN;
            /// The distance that a melee agent strikes from, between its own surface and its target's.
            melee_range: f32 = 1.5f32, METRES;
            /// The full width of the cone that a shot goes somewhere in.
            aim_deviation: f32 = 4.0f32, HEIGHT;
            /// The share of a moving target's motion that the aim of a projectile allows for. Lower it to make shots easier to dodge.
            aim_lead: f32 = 1.0f32, SHARE;
            /// How many shots a burst has. 0 is no end.
            burst_shots: u32 = 3u32, PLAIN;
            /// The pause after a burst, in which the agent moves to a new place.
            burst_cooldown: f32 = 2.0f32, SECONDS;
            /// The physics layers that stop a shot or a blow. With every layer on, they are those of `occlusion_mask` and the body's `collision_mask`.
            shot_mask: u32 = 0xffff_ffffu32, PHYSICS_LAYERS;

            @"Cover"
            /// The height of the body while it crouches behind cover. At 0 it never does, and so needs cover as tall as itself.
            crouch_height: f32 = 1.0f32, METRES;
            /// How many shots an agent that fights from cover fires before it reloads. 0 is never to reload.
            magazine_size: u32 = 9u32, PLAIN;
            /// How long that takes.
            reload_time: f32 = 2.0f32, SECONDS;

            @"Fleeing"
            /// The agent flees from Combat when its `health_ratio` is below this. 0 is never.
            flee_health: f32 = 0.3f32, SHARE;
            /// How far away the agent looks for a place to hide.
            flee_distance: f32 = 15.0f32, METRES;
            /// The share of its full health that the agent regains in hiding.
            heal_amount: f32 = 0.5f32, SHARE;
            /// How long that takes.
            heal_time: f32 = 3.0f32, SECONDS;
            /// How long after fleeing the agent may not flee again.
            flee_cooldown: f32 = 60.0f32, SECONDS;
        }
    };
}
