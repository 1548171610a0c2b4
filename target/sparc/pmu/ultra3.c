/*
 * UltraSPARC III and IV: the MMU features and firmware properties that Linux
 * needs in addition to the PMU
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */

#include "qemu/osdep.h"
#include "qemu/cutils.h"
#include "qemu/error-report.h"
#include "qemu/units.h"
#include "state.h"
#include "hooks.h"
#include "asi.h"
#include "accel/tcg/pmu-exec.h"
#include "exec/cputlb.h"
#include "system/system.h"

#define TSB_PRIMARY_EXTENSION   0x48
#define TSB_SECONDARY_EXTENSION 0x50
#define TSB_NUCLEUS_EXTENSION   0x58

#define DEMAP_ALL 2

#define ECACHE_SIZE      (1 * MiB)
#define ECACHE_LINE_SIZE 64

/* This table maps VER.impl to the suffix of the CPU's node name in OpenBIOS. */
static const char *const node_names[] = {
    [0x14] = "III", [0x15] = "III+", [0x16] = "IIIi",
    [0x18] = "IV", [0x19] = "IV+", [0x22] = "IIIi+",
};

bool sparc_is_ultra3(const CPUSPARCState *env)
{
    unsigned implementation = sparc_get_sun_implementation(env);

    return implementation < ARRAY_SIZE(node_names) &&
           node_names[implementation];
}

void sparc_ultra3_reset(CPUSPARCState *env)
{
    if (!sparc_is_ultra3(env)) {
        return;
    }
    env->immu = env->dmmu = (SparcV9MMU) { 0 };
    memset(env->itlb, 0, sizeof(env->itlb));
    memset(env->dtlb, 0, sizeof(env->dtlb));
    env->softint = 0;
    env->ivec_status = 0;

    /*
     * Set NPT, which Linux clears.  With NPT clear, OpenBIOS keeps its timer
     * running, and hangs if a tick arrives in its TLB miss handler.  The timers
     * exist only once the board has created them.
     */
    if (env->tick) {
        env->tick->npt = env->stick->npt = 1;
    }
}

static bool demap_all_entries(CPUSPARCState *env, SparcTLBEntry *tlb,
                              uint64_t address)
{
    if (extract64(address, 6, 2) != DEMAP_ALL) {
        return false;
    }
    for (size_t i = 0; i < ARRAY_SIZE(env->dtlb); i++) {
        if (!TTE_IS_LOCKED(tlb[i].tte)) {
            tlb[i] = (SparcTLBEntry) { 0 };
        }
    }
    tlb_flush(env_cpu(env));
    return true;
}

bool sparc_ultra3_store_asi(CPUSPARCState *env, int asi, uint64_t address)
{
    if (!sparc_is_ultra3(env)) {
        return false;
    }
    switch (asi) {
    case ASI_DCACHE_INVALIDATE:
        pmu_tcg_evict_offset(env_cpu(env), address);
        return true;
    case ASI_DMMU:
    case ASI_IMMU:
        return address == TSB_PRIMARY_EXTENSION ||
               address == TSB_NUCLEUS_EXTENSION ||
               (address == TSB_SECONDARY_EXTENSION && asi == ASI_DMMU);
    case ASI_DMMU_DEMAP:
        return demap_all_entries(env, env->dtlb, address);
    case ASI_IMMU_DEMAP:
        return demap_all_entries(env, env->itlb, address);
    default:
        return false;
    }
}

/*
 * Remove every -prom-env option that starts with @prefix.  Return the value of
 * the last one, or an empty string if there is none.
 */
static const char *remove_prom_env(const char *prefix)
{
    const char *value = "";
    unsigned kept_count = 0;

    for (unsigned i = 0; i < nb_prom_envs; i++) {
        if (!strstart(prom_envs[i], prefix, &value)) {
            prom_envs[kept_count++] = prom_envs[i];
        }
    }
    nb_prom_envs = kept_count;
    return value;
}

static void append_property_command(GString *script, const char *name,
                                    uint32_t value)
{
    g_string_append_printf(script, "h# %x encode-int \" %s\" property ", value,
                           name);
}

void sparc_ultra3_amend_firmware(SPARCCPU *cpu)
{
    const char *user_script;
    GString *script;

    if (!sparc_is_ultra3(&cpu->env)) {
        return;
    }

    script = g_string_new("nvramrc=dev / ");
    append_property_command(script, "stick-frequency", SPARC_TICK_HZ);
    g_string_append_printf(script, "dev /SUNW,UltraSPARC-%s ",
                           node_names[sparc_get_sun_implementation(&cpu->env)]);
    append_property_command(script, "ecache-size", ECACHE_SIZE);
    append_property_command(script, "ecache-line-size", ECACHE_LINE_SIZE);
    if (cpu->vpmu_state) {
        /* Linux reads clock-frequency as a signed 32-bit cell. */
        append_property_command(script, "clock-frequency",
                                MIN(cpu->vpmu.hz, INT32_MAX));
    }
    /* Linux reboots through the "boot" service, which is a stub in OpenBIOS. */
    g_string_append(script, "dev /openprom/client-services "
                    ": boot reset-all ; device-end ");

    user_script = remove_prom_env("nvramrc=");
    if (g_str_equal(remove_prom_env("use-nvramrc?="), "true")) {
        g_string_append(script, user_script);
    }
    if (nb_prom_envs + 2 > MAX_PROM_ENVS) {
        error_report("this CPU needs two firmware variables of its own: "
                     "give at most %d -prom-env options", MAX_PROM_ENVS - 2);
        exit(EXIT_FAILURE);
    }
    prom_envs[nb_prom_envs++] = "use-nvramrc?=true";
    prom_envs[nb_prom_envs++] = g_string_free(script, false);
}
