# SPDX-License-Identifier: GPL-2.0-only
# shellcheck disable=SC2034 # the scripts that source this use its variables
# What the scripts that patch and build kernel code share.

top=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
patches=${PATCHES:-$top/patches}
cache=${XDG_CACHE_HOME:-$HOME/.cache}/rdma-lab

die()
{
	echo "${0##*/}: $*" >&2
	exit 1
}

# use_base 6.1|6.12: sets base, kernel and release.
use_base()
{
	base=$1
	[ -f "$patches/series-$base" ] || die "there is no series for '$base'; choose 6.12 or 6.1"
	kernel=$("$top/scripts/fetch" "kernel-$base")
	release=$(<"$kernel/release")
}

# The series' patches, in order.
series()
{
	sed -e 's/#.*//' -e 's/[[:space:]]*$//' -e '/^$/d' "$patches/series-$base"
}

copy_source()
{
	local source

	source=$("$top/scripts/fetch" "subtree-$release")
	mkdir -p "$1"
	cp -a "$source/." "$1"
}

# apply_patch TREE PATCH
apply_patch()
{
	patch -d "$1" -p1 --fuzz=0 --forward --batch --silent --no-backup-if-mismatch \
		<"$patches/$2" >&2 || die "$2 does not apply to the source of Linux $release"
}

# kbuild FOLDER INCLUDES [ARGUMENT]...: INCLUDES, a tree or '', goes before the kernel's headers.
kbuild()
{
	local headers

	headers=$("$top/scripts/fetch" "headers-$release")
	# Debugging information doubles the time, so a Kbuild asks for it where it is needed.
	MAKEFLAGS='' make -s -C "$headers/build" -j"$(nproc)" M="$1" \
		NOSTDINC_FLAGS="-nostdinc ${2:+-I$2/include -I$2/include/uapi}" \
		CONFIG_DEBUG_INFO= CONFIG_DEBUG_INFO_BTF_MODULES= "${@:3}"
}

write_kbuild()
{
	cat >"$1/Kbuild" <<-'END'
	obj-m := drivers/infiniband/core/ drivers/infiniband/sw/rxe/ drivers/infiniband/hw/mlx5/
	obj-m += drivers/net/ethernet/mellanox/mlx5/core/
	END
}
