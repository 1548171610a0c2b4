# SPDX-License-Identifier: GPL-2.0-or-later

.PHONY: all check check-all check-unit check-qtest check-guest lint bench
.PHONY: check-linux7 tree patches stress install uninstall deb series
.PHONY: check-patches pin-qemu pin-perf
.NOTPARALLEL:

# Paths reach the scripts through the environment, where they stay text.
export PREFIX ?= /usr/local
export OUT ?= out
export SOURCE
OPS ?= 10000000

all:
	@./vpmu build $(MACHINES)

check:
	@VPMU_QUICK=1 scripts/check lint unit build qtest guest

check-all:
	@VPMU_QUICK= scripts/check lint unit build qtest guest

check-unit check-qtest check-guest:
	@scripts/check $(@:check-%=%)

check-linux7:
	@PYTEST_ARGS=tests/guest/linux7.py scripts/check guest

lint:
	@scripts/check lint

bench:
	@bench/bench.py $(ARGS)
	@[ -n "$(ARGS)" ] || { bench/disk.py && bench/start.py && \
		bench/cachegrind.py && bench/instructions.py; }

# Print where QEMU's patched source is; write edits made there to patches/.
tree patches:
	@scripts/build $@

check-patches:
	@scripts/build check-patches "$$SOURCE"

pin-qemu pin-perf:
	@scripts/pin $(@:pin-%=%)

stress:
	@scripts/build packages python3-pytest
	@VPMU_STRESS_OPS=$(OPS) /usr/bin/python3 -B -m pytest \
		-p no:cacheprovider -v tests/guest/test_stress.py $(ARGS)

install:
	@scripts/install "$$DESTDIR" "$$PREFIX" $(MACHINES)

uninstall:
	@scripts/install --remove "$$DESTDIR" "$$PREFIX"

deb:
	@scripts/deb "$$OUT" $(MACHINES)

series:
	@scripts/export-series "$$OUT/series"
