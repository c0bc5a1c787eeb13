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

# use_base 6.1|6.12|new: sets base, kernel and release.
use_base()
{
	base=$1
	[ -f "$patches/series-$base" ] || die "there is no series for '$base'; choose 6.12, 6.1 or new"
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

	source=$("$top/scripts/fetch" "source-$release")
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
	# No BTF is made here, so it does not matter that our pahole is older than the kernel's.
	PATH=$headers/usr/bin:$PATH MAKEFLAGS='' make -s -C "$headers/build" -j"$(nproc)" M="$1" \
		NOSTDINC_FLAGS="-nostdinc ${2:+-I$2/include -I$2/include/uapi}" \
		CONFIG_DEBUG_INFO= CONFIG_DEBUG_INFO_BTF_MODULES= \
		PAHOLE_VERSION="$(sed -n 's/^CONFIG_PAHOLE_VERSION=//p' "$headers/build/.config")" "${@:3}"
}

# build_selftest TREE FOLDER
build_selftest()
{
	local source=$1/tools/testing/selftests/rdma

	mkdir -p "$2/selftest"
	MAKEFLAGS='' make -s -C "$source" CC=gcc USERCFLAGS=-Werror OUTPUT="$2/selftest" \
		KHDR_INCLUDES="-idirafter $1/include/uapi"
	cp "$source/mad_snoop.sh" "$2/selftest"
}

write_kbuild()
{
	cat >"$1/Kbuild" <<-'END'
	obj-m := drivers/infiniband/core/ drivers/infiniband/sw/rxe/ drivers/infiniband/hw/mlx5/
	obj-m += drivers/net/ethernet/mellanox/mlx5/core/
	END
}
