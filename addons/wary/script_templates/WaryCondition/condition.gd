# meta-name: Condition
# meta-description: Answers true or false
# meta-default: true
extends _BASE_


# With an abort, this is asked at least ten times a second, so keep it cheap.
func _check(context: WaryContext) -> bool:
	return context.body != null
