/*
 * Arm: conversion of the system registers that QEMU 10.0 saved
 *
 * QEMU requires the list of registers, and the value of each constant register,
 * to be identical on the source and the destination.  Under TCG, machine
 * versions do not keep them stable.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "system/kvm.h"
#include "cpu.h"
#include "target/arm/cpregs.h"
#include "hooks.h"

#define ID_REGISTER(crm, op2) ENCODE_AA64_CP_REG(3, 0, 0, crm, op2)
#define ID_FIELD_BITS 4

/* QEMU 10.0 saves this register, and 11.1 does not. */
#define ID_AA64ISAR0 ID_REGISTER(6, 0)

/* An ID register's default values in QEMU 10.0 and in the current QEMU. */
typedef struct IdChange {
    uint32_t key;
    uint64_t old, current;
} IdChange;

static const IdChange id_changes[] = {
    /* "max": PFR1, PFR2, ZFR0, SMFR0, FPFR0, ISAR2, ISAR3, MMFR3, MMFR4 */
    { ID_REGISTER(4, 1), 0x0000001001000121, 0x0010101012000121 },
    { ID_REGISTER(4, 2), 0x0000000000000000, 0x0000000100000111 },
    { ID_REGISTER(4, 4), 0x0110110100210021, 0x0110110101210022 },
    { ID_REGISTER(4, 5), 0x80f100fd00000000, 0x92f15fff71800001 },
    { ID_REGISTER(4, 7), 0x0000000000000000, 0x00000000fc000003 },
    { ID_REGISTER(6, 2), 0x0000000000110012, 0x1120000000110012 },
    { ID_REGISTER(6, 3), 0x0000000000000000, 0x0000000010000010 },
    { ID_REGISTER(7, 3), 0x1000000000000000, 0x1000000011001111 },
    { ID_REGISTER(7, 4), 0x0000000000000000, 0x0000000000000100 },
    /* "max": CLIDR, in both execution states */
    { ENCODE_AA64_CP_REG(3, 1, 0, 0, 1), 0x02000023, 0x00000123 },
    { ENCODE_CP_REG(15, 0, 1, 0, 0, 1, 1), 0x02000023, 0x00000123 },
    /* "neoverse-v1": ID_AA64ISAR1 */
    { ID_REGISTER(6, 1), 0x0011100010211302, 0x0011000010211302 },
};

/* Return the incoming value of the register @kvm_index, or NULL if none. */
static uint64_t *find_incoming_value(ARMCPU *cpu, uint64_t kvm_index)
{
    for (int i = 0; i < cpu->cpreg_vmstate_array_len; i++) {
        if (cpu->cpreg_vmstate_indexes[i] == kvm_index) {
            return &cpu->cpreg_vmstate_values[i];
        }
    }
    return nullptr;
}

/*
 * Replace QEMU 10.0's list of incoming registers with the current list.  A
 * register that has been added since keeps its reset value.  If the incoming
 * list has a register that this CPU lacks, it is left unchanged, so that QEMU
 * rejects it.
 */
static void upgrade_register_list(ARMCPU *cpu)
{
    g_autofree uint64_t *values = g_new(uint64_t, cpu->cpreg_array_len);
    int unused_count = cpu->cpreg_vmstate_array_len;

    for (int i = 0; i < cpu->cpreg_array_len; i++) {
        uint64_t index = cpu->cpreg_indexes[i];
        const uint64_t *incoming = find_incoming_value(cpu, index);
        auto ri = get_arm_cp_reginfo(cpu->cp_regs, kvm_to_cpreg_id(index));

        unused_count -= incoming != nullptr;
        values[i] = incoming ? *incoming : read_raw_cp_reg(&cpu->env, ri);
    }
    if (unused_count == 1) { /* ID_AA64ISAR0 */
        g_free(cpu->cpreg_vmstate_indexes);
        g_free(cpu->cpreg_vmstate_values);
        cpu->cpreg_vmstate_array_len = cpu->cpreg_array_len;
        cpu->cpreg_vmstate_indexes = g_memdup2(
            cpu->cpreg_indexes, cpu->cpreg_array_len * sizeof(uint64_t));
        cpu->cpreg_vmstate_values = g_steal_pointer(&values);
    }
}

/*
 * Return true if every ID field that differs between @a and @b has the old
 * value of @change in one of them and the current value in the other.
 */
static bool is_known_id_change(uint64_t a, uint64_t b, const IdChange *change)
{
    for (int bit = 0; bit < 64; bit += ID_FIELD_BITS) {
        uint64_t mask = MAKE_64BIT_MASK(bit, ID_FIELD_BITS);
        bool is_change = !((a ^ b ^ change->old ^ change->current) & mask) &&
            (!((a ^ change->old) & mask) || !((b ^ change->old) & mask));

        if (((a ^ b) & mask) && !is_change) {
            return false;
        }
    }
    return true;
}

void arm_compat_upgrade_cpregs(ARMCPU *cpu)
{
    if (kvm_enabled()) {
        return;
    }
    if (find_incoming_value(cpu, cpreg_to_kvm_id(ID_AA64ISAR0))) {
        upgrade_register_list(cpu);
    }

    /*
     * Keep the ID values that the guest has seen, also in later saved states.
     */
    for (size_t i = 0; i < ARRAY_SIZE(id_changes); i++) {
        uint32_t key = id_changes[i].key;
        const uint64_t *saved = find_incoming_value(cpu, cpreg_to_kvm_id(key));
        ARMCPRegInfo *ri = (void *)get_arm_cp_reginfo(cpu->cp_regs, key);

        if (saved && ri &&
            is_known_id_change(*saved, ri->resetvalue, &id_changes[i])) {
            ri->resetvalue = *saved;
        }
    }
}
