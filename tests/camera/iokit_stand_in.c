/* What physiclaw.camera.iokit calls, with one camera behind it. It proves the calling conventions,
   and nothing about macOS. */
#include <stdint.h>
#include <string.h>

typedef struct { uint8_t bytes[16]; } Uuid;
typedef struct { uint8_t kind, request; uint16_t value, index, length; void *data; uint32_t done; } Request;
enum { DEVICE = 1, INTERFACE = 2, STALL = 0xe000404f };

int open_objects;
static int waiting[3];
static uint32_t controls[9];

static int release(void *self) { open_objects--; return 0; }
static int vendor(void *self, uint16_t *out) { *out = 0x046d; return 0; }
static int product(void *self, uint16_t *out) { *out = 0x085e; return 0; }
static int number(void *self, uint8_t *out) { *out = 3; return 0; }
static int interfaces(void *self, uint16_t *wanted, uint32_t *out) {
    waiting[*out = INTERFACE] = wanted[0] == 14 && wanted[1] == 1;
    return 0;
}
static int control(void *self, uint8_t pipe, Request *r) {
    uint32_t *value = &controls[r->value >> 8], limit = r->request == 0x83 ? 250 : 0;
    if (pipe || r->index != 0x0203) return STALL;
    if (r->kind == 0x21) memcpy(value, r->data, r->length);
    else memcpy(r->data, r->request == 0x81 ? value : &limit, r->length);
    r->done = r->length;
    return 0;
}
static void *device_table[29] = {[3] = release, [13] = vendor, [14] = product, [28] = interfaces};
static void *interface_table[25] = {[3] = release, [17] = number, [24] = control};
static void *device = device_table, *interface = interface_table;

static int query(void *self, Uuid wanted, void **out) {
    if (wanted.bytes[15] != 0x61) return 1;
    *out = wanted.bytes[0] == 0x5c ? &device : &interface;
    open_objects++;
    return 0;
}
static void *plug_in_table[4] = {[1] = query, [3] = release}, *plug_in = plug_in_table;

void *CFUUIDCreateFromUUIDBytes(void *allocator, Uuid uuid) { return &controls; }
void *IOServiceMatching(char *name) { return &waiting; }
int IOServiceGetMatchingServices(uint32_t port, void *wanted, uint32_t *out) {
    waiting[*out = DEVICE] = wanted == &waiting;
    return 0;
}
uint32_t IOIteratorNext(uint32_t iterator) { return waiting[iterator]-- > 0 ? iterator : 0; }
int IOObjectRelease(uint32_t object) { return 0; }
int IOCreatePlugInInterfaceForService(uint32_t service, void *type, void *id, void **out, int *score) {
    *out = &plug_in;
    open_objects++;
    return type != &controls || id != &controls;
}
