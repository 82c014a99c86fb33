#!/bin/sh
# Prints the architecture of the card that a CUDA program would use here, such as sm_90.
# Prints nothing if there is no such card.
cards=$(nvidia-smi --query-gpu=index,uuid,compute_cap --format=csv,noheader 2>/dev/null |
    sed -n 's/, *\([0-9]*\)\.\([0-9]\)$/, sm_\1\2/p' | tr -d ,)

# CUDA numbers the cards fastest first, unless CUDA_DEVICE_ORDER says otherwise. nvidia-smi cannot
# tell that order, so where the cards differ, the driver is asked.
ask_driver() {
    folder=$(mktemp -d) && trap 'rm -rf "$folder"' EXIT
    ${CC:-cc} "$(dirname "$0")/first_card.c" -ldl -o "$folder/first_card" && "$folder/first_card"
}
kinds=$(echo "$cards" | cut -d' ' -f3 | sort -u | wc -l)
[ "$kinds" -gt 1 ] && ask_driver 2>/dev/null && exit

# The first entry is an index, the start of a UUID, or a MIG slice, whose card is not named.
wanted=${CUDA_VISIBLE_DEVICES-0}
echo "$cards" | awk -v wanted="${wanted%%,*}" '
    wanted ~ /^GPU-/ ? index($2, wanted) == 1 : wanted ~ /^MIG-/ || wanted == $1 { print $3; exit }'
