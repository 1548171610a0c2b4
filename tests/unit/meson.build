# SPDX-License-Identifier: GPL-2.0-or-later

tested_sources = files(
  '../../hw/pmu/clock/policy.c',
  '../../hw/pmu/core/bank-config.c',
  '../../hw/pmu/core/counter.c',
  '../../hw/pmu/core/events.c',
  '../../hw/pmu/sampling/branches.c',
  '../../hw/pmu/sampling/sampler.c',
  '../../hw/pmu/uarch/coherence.c',
  '../../hw/pmu/uarch/costs.c',
  '../../hw/pmu/uarch/memory.c',
  '../../target/i386/pmu/kvm/negotiate.c',
  '../../tools/vpmu/qemu/trace-json.c',
  '../../tools/vpmu/util/signals.c',
)

test_sources = files(
  'main.c',
  'test-branches.c',
  'test-clock.c',
  'test-coherence.c',
  'test-counter-random.c',
  'test-counter.c',
  'test-kvm.c',
  'test-memory.c',
  'test-poll.c',
  'test-sampling.c',
  'test-trace.c',
)

test('core',
     executable('test-core', tested_sources, test_sources,
                include_directories: ['shim', '../../include', '../../target',
                                      '../../tools/vpmu'],
                dependencies: [glib, dependency('check'),
                               dependency('json-glib-1.0')]))
