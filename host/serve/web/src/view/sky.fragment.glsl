uniform vec3 horizon;
uniform vec3 zenith;

varying vec3 vWay;

void main() {
  float height = sqrt(clamp(normalize(vWay).z * 1.6, 0.0, 1.0));
  gl_FragColor = vec4(mix(horizon, zenith, height), 1.0);
  #include <colorspace_fragment>
}
