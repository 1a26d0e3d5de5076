uniform vec3 horizon;
uniform vec3 zenith;
uniform vec3 sun;
uniform sampler2D panorama;
uniform vec3 tint;

varying vec3 vWay;

void main() {
  vec3 way = normalize(vWay);
  float height = sqrt(clamp(way.z * 1.6, 0.0, 1.0));
  float towards = max(dot(way, sun), 0.0);
  vec3 colour = mix(horizon, zenith, height) + horizon * 0.6 * pow(towards, 48.0);
  colour = mix(colour, vec3(1.0, 0.96, 0.85), clamp((towards - 0.9994) / 0.0002, 0.0, 1.0));
  vec2 at = vec2(0.5 - atan(way.y, way.x) / 6.283185, acos(clamp(way.z, -1.0, 1.0)) / 3.141593);
  vec4 texel = textureLod(panorama, at, 0.0);
  gl_FragColor = vec4(mix(colour, texel.rgb * tint, texel.a), 1.0);
  #include <colorspace_fragment>
}
