/*
 * A guest under KVM that spins, and then tries each way to reach SPE
 *
 * It prints how many of the tries were undefined, and the guest's PMSVer.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include <err.h>
#include <fcntl.h>
#include <linux/kvm.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#define BASE 0x7770000000
#define SIZE 0x10000
#define CODE_SIZE 0x214
#define PC   (KVM_REG_ARM64 | KVM_REG_SIZE_U64 | KVM_REG_ARM_CORE | \
              KVM_REG_ARM_CORE_REG(regs.pc))

/* Its last store is to no memory, and so brings the result here. */
asm(".arch armv8.2-a+profile\n"
    ".text\n"
    "guest_start:\n"
    "   adr x0, guest_start; msr vbar_el1, x0; isb\n"
    "   mov x0, #0x400000; mov x1, #0\n"
    "1: subs x0, x0, #1; b.ne 1b\n"
    "   mrs x0, pmbptr_el1; mrs x0, pmblimitr_el1; mrs x0, pmbsr_el1\n"
    "   mrs x0, pmsicr_el1; mov x0, #3; msr pmscr_el1, x0\n"
    "   msr pmbptr_el1, xzr; msr pmblimitr_el1, x0\n"
    "   mrs x0, id_aa64dfr0_el1; ubfx x0, x0, #32, #4\n"
    "   orr x1, x1, x0, lsl #8; mov x0, #0; str x1, [x0]\n"
    ".org guest_start + 0x200\n"
    "   add x1, x1, #1; mrs x2, elr_el1; add x2, x2, #4; msr elr_el1, x2\n"
    "   eret\n");

static int call(int fd, unsigned long request, const void *argument)
{
    int result = ioctl(fd, request, argument);

    if (result < 0) {
        err(1, "ioctl 0x%lx", request);
    }
    return result;
}

int main(void)
{
    int vm = call(open("/dev/kvm", O_RDWR), KVM_CREATE_VM, NULL), vcpu;
    char *memory = mmap(NULL, SIZE, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    struct kvm_userspace_memory_region region = {
        .guest_phys_addr = BASE, .memory_size = SIZE,
        .userspace_addr = (uintptr_t)memory,
    };
    uint64_t start = BASE;
    struct kvm_vcpu_init init;
    struct kvm_run *run;
    const void *code;

    asm("adr %0, guest_start" : "=r"(code));
    memcpy(memory, code, CODE_SIZE);
    call(vm, KVM_SET_USER_MEMORY_REGION, &region);
    vcpu = call(vm, KVM_CREATE_VCPU, NULL);
    call(vm, KVM_ARM_PREFERRED_TARGET, &init);
    call(vcpu, KVM_ARM_VCPU_INIT, &init);
    call(vcpu, KVM_SET_ONE_REG, &(struct kvm_one_reg){ PC, (uintptr_t)&start });
    run = mmap(NULL, sizeof(*run), PROT_READ, MAP_SHARED, vcpu, 0);
    call(vcpu, KVM_RUN, NULL);
    if (run->exit_reason != KVM_EXIT_MMIO) {
        errx(1, "the guest stopped for reason %u", run->exit_reason);
    }
    printf("%u %u\n", run->mmio.data[0], run->mmio.data[1]);
    return 0;
}
