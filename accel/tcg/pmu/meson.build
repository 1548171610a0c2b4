# SPDX-License-Identifier: GPL-2.0-or-later

vpmu_specific_ss.add(when: ['CONFIG_TCG', 'CONFIG_SYSTEM_ONLY'], if_true: files(
  'backend.c',
  'clock/vcpu-clock.c',
  'exec.c',
  'gen/arithmetic.c',
  'gen/branch-record.c',
  'gen/branch.c',
  'gen/budget.c',
  'gen/context.c',
  'gen/memory.c',
  'gen/predictor.c',
  'gen/string.c',
  'gen/tb.c',
  'mode.c',
  'pmi-tracker.c',
  'runtime/access-log.c',
  'runtime/branch-log.c',
  'runtime/budget.c',
  'runtime/deferred.c',
  'runtime/helper.c',
  'runtime/mode-switch.c',
  'runtime/overflow.c',
  'runtime/pending.c',
  'runtime/sample.c',
  'runtime/simulator.c',
))
vpmu_specific_ss.add(when: ['CONFIG_TCG', 'CONFIG_USER_ONLY'],
                     if_true: files('user-stubs.c'))
vpmu_system_ss.add(when: 'CONFIG_TCG', if_true: files(
  'jump-cache/probe.c',
  'jump-cache/table.c',
))
