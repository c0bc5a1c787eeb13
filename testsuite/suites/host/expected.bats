# SPDX-License-Identifier: GPL-2.0-only
# What 'snoop mad read' prints, to the byte. UPDATE=1 rewrites the files; read the diff then.

load captures

@test "the lab's InfiniBand capture reads as expected" {
	reads_as_expected "$LAB"
}

@test "the lab's RoCE capture reads as expected" {
	reads_as_expected "$ROCE"
}

# Text that is cached by too small a key would show on the wrong line.
@test "MADs that differ in just one thing read as expected" {
	needs python3
	craft near-twins >capture
	mv capture near-twins
	reads_as_expected near-twins
}
