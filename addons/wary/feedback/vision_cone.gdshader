// Works like a decal, which the Compatibility renderer lacks, so the cone lies on ramps too.
shader_type spatial;
render_mode unshaded, cull_front, depth_test_disabled;

const int RAYS = 48;

uniform sampler2D depth_texture : hint_depth_texture, filter_nearest;
// Per ray, from right to left: metres to the first low cover (x) and to the first wall (y).
uniform vec2 reaches[RAYS];
uniform float field_of_view = 1.0;
uniform float sight_range = 1.0;
uniform vec4 tint : source_color = vec4(1.0);
uniform vec3 box_size = vec3(1.0);

varying flat mat4 view_to_local;

void vertex() {
	view_to_local = inverse(MODEL_MATRIX) * INV_VIEW_MATRIX;
	POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
	// A long cone's box reaches past the far plane, which must not clip it.
	POSITION.z = POSITION.w * 0.5;
}

void fragment() {
	vec3 ndc = vec3(SCREEN_UV * 2.0 - 1.0, texture(depth_texture, SCREEN_UV).r);
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	ndc.z = ndc.z * 2.0 - 1.0;
#endif
	vec4 view = INV_PROJECTION_MATRIX * vec4(ndc, 1.0);
	vec3 point = (view_to_local * vec4(view.xyz / view.w, 1.0)).xyz * box_size;

	float radius = length(point.xz);
	float angle = atan(-point.x, -point.z);
	float ray = clamp(angle / field_of_view + 0.5, 0.0, 0.9999) * float(RAYS - 1);
	vec2 reach = mix(reaches[int(ray)], reaches[int(ray) + 1], fract(ray));

	// Metres inside the nearest edge of the cone; negative outside it.
	float to_side = (field_of_view * 0.5 - abs(angle)) * radius;
	float inside = min(to_side, reach.y - 0.05 - radius);
	float outline = 1.0 - smoothstep(0.05, 0.09, min(to_side, sight_range - 0.05 - radius));

	// Stripes mark the ground behind low cover.
	float stripes = smoothstep(-0.3, 0.3, sin(radius * 18.0));
	float fill = tint.a * mix(1.0, 0.5, radius / sight_range) * (radius < reach.x ? 1.0 : stripes);

	vec3 normal = normalize(cross(dFdx(point), dFdy(point)));
	float is_floor = step(0.6, abs(normal.y)) * step(point.y, 0.8) * step(-0.5 * box_size.y, point.y);

	ALBEDO = tint.rgb;
	ALPHA = mix(fill, min(tint.a * 2.5, 1.0), outline) * smoothstep(0.0, 0.03, inside) * is_floor;
}
