# SPDX-License-Identifier: GPL-2.0-or-later

# Each name starts with its target.
pmu_qtests = {
  'x86_64': files('x86_64-test.c', 'x86-registers.c', 'x86-events.c',
                  'x86-drivers.c', 'x86-migration.c', 'x86-p4.c',
                  'x86-uncore.c', 'x86-pebs.c', 'x86-icelake.c', 'x86-zen.c'),
}
subdir('ppc')
subdir('sparc')
subdir('arm')
subdir('riscv')
subdir('dwc')

foreach name, sources : pmu_qtests
  target = name.split('-')[0]
  if 'qemu-system-' + target in emulators
    emulator = emulators['qemu-system-' + target]
    test('qtest-@0@/pmu-@1@-test'.format(target, name),
         executable('pmu-@0@-test'.format(name), sources, 'libpmu.c',
                    dependencies: [qemuutil, qos]),
         depends: emulator,
         env: { 'QTEST_QEMU_BINARY': emulator.full_path() },
         args: ['--tap', '-k'], protocol: 'tap', timeout: 300,
         suite: ['qtest', 'qtest-' + target])
  endif
endforeach
