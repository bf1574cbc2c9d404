/* Feeds the portable logic noise, random frames and failing sensors, and checks its promises at every millisecond. */
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

#include "../rigs/avr_plant.h"
#include "vest.h"

static Vest vest;
static Latch latch;
static Plant plants[4];
static Decoder answers;
static long now, last_frame, pulse_starts[6], rest_ends[6];
static long answered, pulses, driven, latched, silent;

static int below(int limit) {
    return lrand48() % limit;
}

static void take_answer(const uint8_t *frame, uint8_t length) {
    Message message;
    assert(length <= 20);
    for (int at = 0; at < length; at++) assert(frame_decode(&answers, frame[at], &message) == (at == length - 1));
    assert(message.kind >= WELCOME && message.kind <= PONG && !answers.lost);
    answered++;
}

static void send_something(void) {
    uint8_t frame[LONGEST_FRAME], payload[13], length = below(14);
    if (!below(10)) {
        for (int left = below(300); left > 0; left--) vest_receive(&vest, below(8) ? below(256) : below(3));
        return;
    }
    for (int at = 0; at < 13; at++) payload[at] = at == 0 && below(4) ? below(7) : below(256);
    Kind kind = below(4) ? HELLO + below(4) : below(below(8) ? 16 : 256); /* the high bits spoil the version */
    if (kind == HELLO && below(20)) {
        length = 4;
        payload[0] = 1, payload[1] = 40, payload[2] = 4, payload[3] = 6;
    }
    length = frame_encode(frame, kind, below(256), payload, length);
    if (below(10)) last_frame = now;
    else frame[2 + below(length - 3)] ^= 1 << below(8);
    for (int at = 0; at < length; at++) vest_receive(&vest, frame[at]);
}

static void sense(void) {
    for (int cell = 0; cell < 4; cell++) {
        double current = plant_current(&plants[cell], vest.cells[cell].drive / 255.0, vest_powers_cells(&vest));
        plant_step(&plants[cell], current, 0.01);
        vest_sense_cell(&vest, cell, below(200) ? plant_counts(&plants[cell], 0) : below(0x10000));
    }
    vest_sense_battery(&vest, below(1024));
    assert(vest.charge <= 100 || vest.charge == 255);
}

static void check_solenoids(void) {
    assert(__builtin_popcount(vest.solenoids.on) <= 2 && vest.solenoids.on < 64);
    for (int coil = 0; coil < 6; coil++) {
        bool on = vest.solenoids.on >> coil & 1;
        if (on && !pulse_starts[coil]) {
            assert(now >= rest_ends[coil]);
            pulse_starts[coil] = now;
            pulses++;
        } else if (!on && pulse_starts[coil]) {
            rest_ends[coil] = now + 9 * (now - pulse_starts[coil]);
            pulse_starts[coil] = 0;
        }
        assert(!on || now - pulse_starts[coil] < 30);
    }
}

static void check(uint8_t faults_before) {
    bool quiet = now - last_frame >= 500;
    if (faults_before && !(faults_before & FAULT_TEST)) {
        assert((latch.faults & faults_before) == faults_before && !(latch.faults & FAULT_TEST));
    }
    if (quiet || latch.faults) assert(!vest_powers_cells(&vest) && !vest.solenoids.on);
    for (int motor = 0; motor < 40; motor++) assert(vest.motors[motor] <= (quiet ? 0 : 100));
    for (int cell = 0; cell < 4; cell++) {
        assert(abs(vest.cells[cell].drive) <= (vest_powers_cells(&vest) ? 255 : 0));
        assert(plants[cell].plate > 15 && plants[cell].plate < 44);
    }
    check_solenoids();
    driven += vest_powers_cells(&vest), latched += latch.faults != 0, silent += quiet;
}

static void restart(Reset reset) {
    answers = (Decoder){0};
    vest_start(&vest, &latch, reset, take_answer);
}

/* Twenty seconds from power-on, in which the host comes and goes, and one part may fail. */
static void wear(void) {
    for (int cell = 0; cell < 4; cell++) plants[cell] = SOUND_PLANT;
    for (int coil = 0; coil < 6; coil++) pulse_starts[coil] = rest_ends[coil] = 0;
    restart(RESET_BY_POWER);
    Plant *weak = &plants[below(4)];
    double *faults[] = {&weak->open, &weak->shorted, &weak->stuck, &weak->detached, &weak->bridge_stuck};
    bool talking = true;
    for (long end = now + 20000; ++now < end;) {
        uint8_t faults_before = latch.faults;
        if (!below(talking ? 5000 : 700)) talking = !talking;
        if (!below(20000)) restart(RESET_BY_WATCHDOG);
        if (end - now == 12000) *faults[below(5)] = below(2);
        vest_tick(&vest);
        if (talking && !below(5)) send_something();
        if (now % 10 == 0) sense();
        check(faults_before);
    }
}

int main(int count, char **arguments) {
    assert(count == 2);
    srand48(atol(arguments[1]));
    for (int left = 40; left > 0; left--) wear();
    printf("%ld %ld %ld %ld %ld\n", answered, pulses, driven, latched, silent);
}
