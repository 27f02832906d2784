"""Prints the files from which this process has loaded Ascend Transform."""

import ascend_transform as at

at.Context()
with open("/proc/self/maps") as maps:
    print(*{line for line in maps if "libAscendTransformCore" in line}, at.__file__)
