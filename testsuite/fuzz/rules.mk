# SPDX-License-Identifier: GPL-2.0-only

FUZZ_TARGETS := netlink mad capture words
FUZZ_SECONDS := 900

# So that a short input can reach the limits.
SMALL_TABLES := -DPAIRING_MAX_REQUESTS=8 -DREASSEMBLY_MAX_TRANSFERS=2 -DREASSEMBLY_MAX_BYTES=1024 \
		-DCAPTURE_MAX_BLOCK=65536 -DDEVICE_MAX_PORTS=8 -DTALLY_MAX_ROWS=4

fuzz:
	$(call prepare,check)
	@$(MAKE) -s $(JOBS) all shim fuzzers
	@echo $(FUZZ_TARGETS) | xargs -n 1 | xargs -P $$(nproc) -I{} \
		testsuite/fuzz/run {} -max_total_time=$(FUZZ_SECONDS) -verbosity=0

fuzzers:
	@$(MAKE) CC=$(CLANG) BUILD=build/fuzz HAVE_BPF=n CFLAGS='-O1 -g $(SMALL_TABLES)' \
		EXTRA_CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ_TARGETS:%=build/fuzz/bin/%)

FUZZ_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard testsuite/fuzz/*.c))
fuzz-objects: $(FUZZ_OBJECTS)

$(BUILD)/fuzz-commands.h: testsuite/fuzz/commands
	$(call say,GEN) sed 's/.*/"&",/' $< >$@

$(BUILD)/testsuite/fuzz/netlink.o: $(BUILD)/fuzz-commands.h

# Tracing its loops over thousands of buckets would take most of the time.
build/fuzz/lib/base/histogram.o: private ALL_CFLAGS += -fno-sanitize-coverage=trace-cmp

# The program as one object, whose calls to the outside go to world.c.
$(BUILD)/confined.o: $(OBJECTS) testsuite/fuzz/world.c
	$(call say,LINK) $(LD) -r -o $@ $(OBJECTS)
	@objcopy --redefine-sym main=rdma_main --localize-symbol json_string $@ \
		$$(sed -nE 's/^[a-zA-Z].*\<fuzz_(\w+)\(.*/--redefine-sym \1=fuzz_\1/p' testsuite/fuzz/world.c)

build/fuzz/bin/%: $(addprefix $(BUILD)/,testsuite/fuzz/%.o testsuite/fuzz/harness.o testsuite/fuzz/world.o confined.o)
	$(call say,LINK) $(CC) $(ALL_CFLAGS) -fsanitize=fuzzer -o $@ $^ $(LIBRARY_LIBS) -ljansson

-include $(FUZZ_OBJECTS:.o=.d)

.PHONY: fuzz fuzzers fuzz-objects
.SECONDARY: $(FUZZ_OBJECTS)
