uniform vec3 horizon;
uniform vec3 zenith;
uniform vec3 sun = vec3(0.0);
uniform sampler2D panorama : hint_default_transparent, filter_linear, repeat_enable;
uniform vec3 panorama_tint = vec3(1.0);

vec3 sky_colour(vec3 way) {
	float towards = max(dot(way, sun), 0.0);
	vec3 colour = mix(horizon, zenith, sqrt(clamp(way.y * 1.6, 0.0, 1.0))) + horizon * 0.6 * pow(towards, 48.0);
	colour = mix(colour, vec3(1.0, 0.96, 0.85), clamp((towards - 0.9994) / 0.0002, 0.0, 1.0));
	// The image repeats, so its two poles are kept apart.
	float down = clamp(acos(clamp(way.y, -1.0, 1.0)) / PI, 0.002, 0.998);
	vec4 texel = textureLod(panorama, vec2(0.5 - atan(-way.z, way.x) / TAU, down), 0.0);
	return developed(mix(colour, decoded(texel.rgb) * panorama_tint, texel.a));
}
