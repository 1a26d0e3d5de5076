render_mode disable_fog;

uniform vec3 horizon;
uniform vec3 zenith;

void sky() {
	COLOR = sky_colour(horizon, zenith, EYEDIR);
}
