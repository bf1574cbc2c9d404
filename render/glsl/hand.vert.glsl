// The trainee's hand, curled between three baked shapes. The left is the right in a mirror.
#include "lighting.glsl"

in mat3 positions;  // flat, half closed, and in a fist
in mat3 normals;
in vec2 shares;  // of forefinger and of cuff

in vec4 grip;  // its place and space
in mat3 axes;
in vec4 shape;  // the curl, whether it points, -1 on the left, and a figure's skin as 0xRRGGBB or else -1

const vec3 SKIN = vec3(0.55, 0.31, 0.2), CUFF = vec3(0.02, 0.03, 0.07);
const vec3 WRIST = vec3(0.028, 0.074, 0.043), FOREARM = vec3(0.0, 0.906, 0.423);  // by skeleton.py's HANDLE and TO_GRIP
const float SHADED = 0.85;  // as dress.glsl shades a figure, on the whole

void main() {
    float curl = shape.x * (1.0 - shape.y * shares.x);
    vec3 blend = max(1.0 - abs(2.0 * curl - vec3(0.0, 1.0, 2.0)), 0.0), mirror = vec3(shape.z, 1.0, 1.0);
    bool own = shape.w < 0.0;
    vec3 skin = own ? SKIN : SHADED * pow(vec3(uvec3(shape.w) >> uvec3(16, 8, 0) & 255u) / 255.0, vec3(2.2));
    vec4 paint = vec4(mix(skin, CUFF, shares.y), 0.0);
    vec3 point = positions * blend;
    // On a figure, the cuff and the stub of the forearm would stick out of a bent wrist.
    if (!own) point = mix(point - 0.85 * FOREARM * max(dot(point - WRIST, FOREARM), 0.0), WRIST, shares.y);
    vec3 place = grip.xyz + axes * (mirror * point);
    emit(place, axes * (mirror * (normals * blend)), vec3(0.0, 0.0, UNSTAINED), paint, grip.w);
}
