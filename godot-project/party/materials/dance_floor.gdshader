// Lit tiles that change colour on the beat.
shader_type spatial;
render_mode unshaded;

uniform vec2 tiles = vec2(5.0, 4.0);
uniform float beats_per_second = 1.25;

void fragment() {
	vec2 tile = UV * tiles;
	float pick = fract(sin(dot(floor(tile), vec2(3.7, 9.1)) + floor(TIME * beats_per_second)) * 91.3);
	vec3 color = mix(vec3(0.3, 0.65, 1.0), vec3(1.0, 0.45, 0.85), floor(pick * 3.0) / 2.0);
	vec2 from_middle = abs(fract(tile) - 0.5);
	float edge = max(from_middle.x, from_middle.y);
	ALBEDO = color * (1.0 - 0.5 * edge) * (1.0 - 0.7 * smoothstep(0.44, 0.47, edge));
}
