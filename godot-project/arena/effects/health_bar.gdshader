// A bar that faces the camera and shows through walls.
shader_type spatial;
render_mode unshaded, depth_test_disabled;

uniform float share : hint_range(0.0, 1.0) = 1.0;
uniform vec3 full_color : source_color = vec3(0.45, 0.95, 0.55);
uniform vec3 low_color : source_color = vec3(1.0, 0.3, 0.3);
uniform vec3 frame_color : source_color = vec3(0.07, 0.09, 0.165);

void vertex() {
	MODELVIEW_MATRIX = mat4(vec4(1, 0, 0, 0), vec4(0, 1, 0, 0), vec4(0, 0, 1, 0), MODELVIEW_MATRIX[3]);
}

void fragment() {
	vec2 inner = (UV - 0.5) * vec2(1.08, 1.7) + 0.5;
	bool is_filled = inner.x > 0.0 && inner.x < share && inner.y > 0.0 && inner.y < 1.0;
	ALBEDO = is_filled ? mix(low_color, full_color, smoothstep(0.25, 0.75, share)) : frame_color;
	ALPHA = 1.0;
}
