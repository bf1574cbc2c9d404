#version 330 core

uniform sampler2D cells;  // the space that holds each, and its opacity

in vec2 place;
flat in float own;
out vec4 colour;

const vec3 SMOKE = vec3(205.0, 195.0, 180.0) / 255.0;

// Sampled by the rule of sim/hazard/grid.py: of the four nearest cells, only the space's own count.
void main() {
    ivec2 size = textureSize(cells, 0);
    if (any(lessThan(place, vec2(-0.5))) || any(greaterThan(place, vec2(size) - 0.5))) discard;
    float opacity = 0.0, weights = 1e-9;
    for (int corner = 0; corner < 4; corner++) {
        ivec2 at = ivec2(floor(place)) + ivec2(corner & 1, corner >> 1);
        vec2 cell = texelFetch(cells, clamp(at, ivec2(0), size - 1), 0).xy, nearness = 1.0 - abs(place - vec2(at));
        float weight = cell.x == own ? nearness.x * nearness.y : 0.0;
        opacity += weight * cell.y;
        weights += weight;
    }
    colour = vec4(SMOKE, opacity / weights);
}
