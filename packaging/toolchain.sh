# shellcheck shell=bash
# For tools/package: a compiler and static libraries whose programs need only glibc 2.28.

install_toolchain() {
    local installer=$1 folder=$2 platform=linux-64
    [ "$(uname -m)" = x86_64 ] || platform=linux-$(uname -m)
    echo "Installing conda-forge's compiler for glibc 2.28 into $folder" >&2
    rm -rf "$folder"
    "$installer" create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge \
        "sysroot_$platform=2.28" "gxx_impl_$platform=14" \
        elfutils lz4-c-static xxhash yaml zlib zstd-static >&2

    # This file would put the folder's path into every program, as a place to load libraries from.
    rm -f "$folder"/lib/gcc/*/*/specs

    # elfutils brings GNU libiconv along, whose header would hide the C library's.
    rm -f "$folder/include/iconv.h"

    # conda-forge has no static Jansson. The system's needs nothing new but one function's name.
    local headers libraries
    headers=$(pkg-config --variable=includedir jansson)
    libraries=$(pkg-config --variable=libdir jansson)
    cp "$headers"/jansson{,_config}.h "$folder/include/"
    objcopy --redefine-sym __isoc23_strtoll=strtoll "$libraries/libjansson.a" "$folder/lib/libjansson.a"
    cat >"$folder/lib/pkgconfig/jansson.pc" <<'END'
Name: Jansson
Description: The system's static library
Version: 2
Libs: -L${pcfiledir}/.. -ljansson
Cflags: -I${pcfiledir}/../../include
END
    touch "$folder/installed"
}

# Makes Meson build with the toolchain in that folder, which it installs if need be.
use_toolchain() {
    local folder=$1 installer
    if [ ! -f "$folder/installed" ]; then
        installer=$(type -P micromamba mamba conda | head -n 1 || true)
        [ -n "$installer" ] || return 0
        install_toolchain "$installer" "$folder"
    fi
    CC=$folder/bin/$(uname -m)-conda-linux-gnu-gcc
    export CC PKG_CONFIG_PATH=$folder/lib/pkgconfig
}
