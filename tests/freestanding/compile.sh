#!/usr/bin/env bash
# compile.sh ROOT HIGHWAY_INCLUDE_FOLDER SOURCE...
set -euo pipefail
root=$1
rm -rf objects
mkdir -p objects/include
ln -s "$2/hwy" objects/include/hwy
shift 2
count=0
for source; do
  CCACHE_BASEDIR=$root ccache arm-none-eabi-g++ -std=c++20 -mcpu=cortex-m4 -mfloat-abi=hard -fno-exceptions -fno-rtti -Wno-psabi \
    -DWEIR_BOARD -I"$root" -I"$root/core" -isystem objects/include -c "$source" -o "objects/$((++count)).o"
done
if arm-none-eabi-nm --undefined-only --demangle objects/*.o |
  grep -E ' U ([^(<]* )?(operator (new|delete)|malloc|calloc|free|__cxa_(guard|throw|allocate).*|std::.*|f?printf|f?open|_?write|__atomic.*)\b'; then
  echo "a board has none of these"
  exit 1
fi
echo "$count sources are freestanding"
