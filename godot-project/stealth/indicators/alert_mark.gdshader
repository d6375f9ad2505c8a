// A dark disc that faces the camera, with a rim that fills clockwise.
shader_type spatial;
render_mode unshaded, depth_test_disabled;

uniform float level : hint_range(0.0, 1.0) = 0.6;
uniform vec3 tint : source_color = vec3(1.0);
uniform vec3 background : source_color = vec3(0.07, 0.09, 0.16);

void vertex() {
	MODELVIEW_MATRIX = VIEW_MATRIX * mat4(
			INV_VIEW_MATRIX[0], INV_VIEW_MATRIX[1], INV_VIEW_MATRIX[2], MODEL_MATRIX[3]);
}

void fragment() {
	vec2 point = UV * 2.0 - 1.0;
	float radius = length(point);
	float turn = fract(atan(point.x, -point.y) / TAU);
	float rim = smoothstep(0.68, 0.74, radius) - smoothstep(0.88, 0.94, radius);
	ALBEDO = mix(background, tint, rim * (turn <= level ? 1.0 : 0.15));
	ALPHA = 1.0 - smoothstep(0.94, 1.0, radius);
}
