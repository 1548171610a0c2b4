# SPDX-License-Identifier: GPL-2.0-or-later

vpmu_system_ss.add(files(
  'check/callchain.c',
  'check/check.c',
  'check/unmodelled.c',
  'check/violation.c',
  'clock/policy.c',
  'clock/round-robin.c',
  'clock/ticks.c',
  'clock/tsc.c',
  'clock/virtual-clock.c',
  'core/backend.c',
  'core/bank-config.c',
  'core/binding.c',
  'core/buffer.c',
  'core/clock-events.c',
  'core/counter.c',
  'core/cpu.c',
  'core/describe.c',
  'core/device.c',
  'core/event-config.c',
  'core/events.c',
  'core/guest-memory.c',
  'core/interrupt.c',
  'core/invalid-count.c',
  'core/lifecycle.c',
  'core/observer.c',
  'core/properties.c',
  'core/sample.c',
  'core/unit.c',
  'core/vmstate-compat.c',
  'core/vmstate.c',
  'monitor/diagnostics.c',
  'monitor/event-list.c',
  'monitor/gdb.c',
  'monitor/info.c',
  'monitor/inject.c',
  'monitor/qtest.c',
  'monitor/recording.c',
  'monitor/stats.c',
  'monitor/stress.c',
  'replay/parse.c',
  'replay/record.c',
  'replay/replay.c',
  'sampling/branches.c',
  'sampling/sampler.c',
  'uarch/coherence.c',
  'uarch/costs.c',
  'uarch/memory.c',
))
vpmu_system_ss.add(when: 'CONFIG_KVM', if_true: files('backend/host-perf.c'))
vpmu_system_ss.add(when: 'CONFIG_PCIE_PORT',
                   if_true: files('../pci/dwc_pcie_pmu.c',
                                  '../pci/dwc_pcie_pmu_counters.c',
                                  '../pci/dwc_pcie_pmu_debug.c',
                                  '../pci/dwc_pcie_pmu_link.c'),
                   if_false: files('../pci/dwc_pcie_pmu_stub.c'))
vpmu_specific_ss.add(when: 'CONFIG_ARM_SMMUV3',
                     if_true: files('../arm/smmuv3-pmcg.c',
                                    '../arm/smmuv3-pmcg-debug.c'))
vpmu_specific_ss.add(when: 'CONFIG_ARM_VIRT', if_true: files('../arm/virt-pmu.c'))

# All of vpmu's source sets are complete here.  They are compiled separately
# from QEMU's, because meson has per-library but no per-file flags.  Warnings are
# errors only with the tested compiler version, because a later one may find new
# warnings in QEMU's headers.
vpmu_args = ['-std=gnu23']
if cc.get_id() == 'gcc' and cc.version().version_compare('<17')
  vpmu_args += '-Werror'
endif

vpmu_system = static_library(
  'vpmu-system', vpmu_system_ss.all_sources() + genh,
  c_args: vpmu_args + ['-DCONFIG_SOFTMMU', '-DCOMPILING_SYSTEM_VS_USER'],
  implicit_include_directories: false, build_by_default: false)

# This maps each target to the objects that QEMU's meson.build links into it.
vpmu_objects = {}
foreach target : target_dirs
  config = config_target_mak[target]
  sources = vpmu_specific_ss.apply(config, strict: false).sources()
  args = ['-DCOMPILING_PER_TARGET',
          '-DCONFIG_TARGET="@0@-config-target.h"'.format(target)]
  headers = genh + [config_target_h[target]]
  objects = []
  if target.endswith('-softmmu')
    args += '-DCONFIG_DEVICES="@0@-config-devices.h"'.format(target)
    headers += config_devices_h[target]
    if config['TARGET_BASE_ARCH'] in vpmu_system_arch
      sources += vpmu_system_arch[config['TARGET_BASE_ARCH']].apply(
        config, strict: false).sources()
    endif
    objects += vpmu_system.extract_objects(
      vpmu_system_ss.apply(config, strict: false).sources())
  endif
  objects += static_library(
    'vpmu-' + target, sources + headers, c_args: vpmu_args + args,
    include_directories: include_directories(
      '../../target' / config['TARGET_BASE_ARCH']),
    implicit_include_directories: false,
    build_by_default: false).extract_objects(sources)
  vpmu_objects += {target: objects}
endforeach
