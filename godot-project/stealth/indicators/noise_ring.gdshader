shader_type spatial;
render_mode unshaded;

uniform float progress : hint_range(0.0, 1.0) = 0.0;

float ring(float radius, float at) {
	return 1.0 - smoothstep(0.5, 1.8, abs(radius - at) / fwidth(radius));
}

void fragment() {
	float radius = length(UV * 2.0 - 1.0);
	float front = 0.99 * (1.0 - pow(1.0 - progress, 3.0));
	float rings = ring(radius, front) + 0.5 * ring(radius, front * 0.6)
			+ 0.3 * ring(radius, front * 0.25);
	ALBEDO = vec3(1.0);
	ALPHA = 0.8 * rings * (1.0 - progress * progress);
}
