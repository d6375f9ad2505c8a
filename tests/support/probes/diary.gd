extends RefCounted
## What the probes have done, and what they are to do.

const ENDINGS := {Wary.SUCCESS: "succeeded", Wary.FAILURE: "failed", Wary.ABORTED: "aborted"}

static var lines := []
static var cues := {}


static func note(label: String, what: String, context: WaryContext, usual = null):
	var line := "%s %s" % [label, what]
	lines.append(line)
	var result = cues[line].call(context) if line in cues else null
	return usual if result == null else result
