# SPDX-License-Identifier: GPL-2.0-only

check-debug:
	$(call prepare,lab modules check debug)
	@$(MAKE) -s $(JOBS) all tools
	@testsuite/debug/build >/dev/null
	@testsuite/run $(or $(SUITES),debug debug-stress)

.PHONY: check-debug
