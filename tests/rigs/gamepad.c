/* Preloaded into a program, this shows GLFW one Xbox 360 pad and no other input device.
 * The pad's events come from the FIFO event0 in the folder GAMEPAD_FOLDER, and it is plugged in while that is there. */

#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <linux/input.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define COUNT(array) (sizeof(array) / sizeof(*(array)))

static const int KINDS[] = {EV_KEY, EV_ABS};
static const int BUTTONS[] = {BTN_A,      BTN_B,     BTN_X,    BTN_Y,      BTN_TL,    BTN_TR,
                              BTN_SELECT, BTN_START, BTN_MODE, BTN_THUMBL, BTN_THUMBR};
static const int AXES[] = {ABS_X, ABS_Y, ABS_Z, ABS_RX, ABS_RY, ABS_RZ, ABS_HAT0X, ABS_HAT0Y};
static const struct input_id XBOX_360 = {.bustype = BUS_USB, .vendor = 0x045e, .product = 0x028e, .version = 0x0114};

static int pad = -1;

static const char *redirected(const char *path) {
    return strcmp(path, "/dev/input") == 0 ? getenv("GAMEPAD_FOLDER") : path;
}

DIR *opendir(const char *path) {
    return REAL(opendir)(redirected(path));
}

int inotify_add_watch(int watcher, const char *path, uint32_t changes) {
    return REAL(inotify_add_watch)(watcher, redirected(path), changes);
}

int open(const char *path, int flags, ...) {
    if (strcmp(path, "/dev/input/event0") == 0) {
        char fifo[4096];
        snprintf(fifo, sizeof fifo, "%s/event0", getenv("GAMEPAD_FOLDER"));
        return pad = REAL(open)(fifo, O_RDWR | O_NONBLOCK);
    }
    va_list rest;
    va_start(rest, flags);
    int mode = va_arg(rest, int);
    va_end(rest);
    return REAL(open)(path, flags, mode);
}

static void set_bits(unsigned char *bits, const int *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        bits[numbers[i] / 8] |= 1 << numbers[i] % 8;
}

static void describe_pad(unsigned long request, void *answer) {
    unsigned question = _IOC_NR(request);
    memset(answer, 0, _IOC_SIZE(request));
    if (question == _IOC_NR(EVIOCGID))
        memcpy(answer, &XBOX_360, sizeof XBOX_360);
    else if (question == _IOC_NR(EVIOCGNAME(0)))
        snprintf(answer, _IOC_SIZE(request), "Test pad");
    else if (question == _IOC_NR(EVIOCGBIT(0, 0)))
        set_bits(answer, KINDS, COUNT(KINDS));
    else if (question == _IOC_NR(EVIOCGBIT(EV_KEY, 0)))
        set_bits(answer, BUTTONS, COUNT(BUTTONS));
    else if (question == _IOC_NR(EVIOCGBIT(EV_ABS, 0)))
        set_bits(answer, AXES, COUNT(AXES));
    else if (question >= _IOC_NR(EVIOCGABS(0)))
        *(struct input_absinfo *)answer = (struct input_absinfo){.minimum = -32767, .maximum = 32767};
}

int ioctl(int file, unsigned long request, ...) {
    va_list rest;
    va_start(rest, request);
    void *argument = va_arg(rest, void *);
    va_end(rest);
    if (file != pad || _IOC_TYPE(request) != 'E')
        return REAL(ioctl)(file, request, argument);
    describe_pad(request, argument);
    return 0;
}
