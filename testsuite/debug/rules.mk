# SPDX-License-Identifier: GPL-2.0-only

check-debug:
	$(call prepare,lab modules check debug)
	@$(MAKE) -s $(JOBS) all tools connectx
	@testsuite/debug/build >/dev/null
	@testsuite/run $(or $(SUITES),debug debug-roce debug-stress debug-ib)

.PHONY: check-debug
