# SPDX-License-Identifier: GPL-2.0-only
# The software ConnectX. It takes its layouts from the source of the lab's Linux 6.12.

CONNECTX_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard testsuite/models/connectx/*.c))

connectx: $(BUILD)/models/connectx

$(BUILD)/models/connectx: $(CONNECTX_OBJECTS)
	$(call say,LINK) $(CC) $(ALL_CFLAGS) $(LDFLAGS) -o $@ $^

$(CONNECTX_OBJECTS): $(BUILD)/mlx5/commands.h

$(BUILD)/mlx5/commands.h:
	$(call say,GEN) release=$$(cat "$$(scripts/fetch kernel-6.12)/release") && \
		cp "$$(scripts/fetch "source-$$release")"/include/linux/mlx5/mlx5_ifc*.h $(@D) && \
		sed -nE 's/^\s(MLX5_CMD_OP_(\w+))\s*= *0x.*/{ \1, "\2" },/p' $(@D)/mlx5_ifc.h >$@

-include $(CONNECTX_OBJECTS:.o=.d)

.PHONY: connectx
