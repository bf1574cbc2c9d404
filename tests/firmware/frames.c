/* Decodes standard input. For each sound frame it prints the body without its CRC, and last the two counts. */
#include <stdio.h>

#include "frame.h"

int main(void) {
    Decoder decoder = {0};
    Message message;
    for (int byte; (byte = getchar()) != EOF;) {
        if (!frame_decode(&decoder, byte, &message)) continue;
        printf("%x%x", message.version, message.kind);
        for (int at = 0; at < message.length; at++) printf("%02x", message.payload[at]);
        putchar('\n');
    }
    printf("%d %d\n", decoder.lost, decoder.damaged);
}
